package fencebench;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;
import org.jctools.queues.SpscArrayQueue;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The workloads of bench/internal/queueload on JCTools' queue. A failed call is retried at once;
 * the subclasses back off first.
 *
 * <p>JMH's thread is the consumer, and the producer is a thread of our own. A JMH group would count
 * both sides' calls in its score, the failed ones too.
 */
public class QueueBenchmark extends Defaults {
  private static final int CAPACITY = 262_144;

  /**
   * The elements go round in order. They are compared by identity, so that neither side reads one.
   * Their number is prime, so that a lost lap of the queue would show.
   */
  static final int ROUND = 1021;

  private static final Object[] ELEMENTS = new Object[ROUND];

  static {
    Arrays.setAll(ELEMENTS, i -> new Object());
  }

  /** Runs after each failed call. A fork loads one subclass, so this inlines. */
  protected void backOff() {}

  /** One element delivered. */
  @Benchmark
  @OperationsPerInvocation(ROUND)
  public void queue(Large large) {
    large.receiveRound();
  }

  /** One element delivered through a small queue. */
  @Benchmark
  @OperationsPerInvocation(ROUND)
  public void queueCapacity(Small small) {
    small.receiveRound();
  }

  /** One element sent down one queue and returned by another. */
  @Benchmark
  @OperationsPerInvocation(ROUND)
  public void queueRoundTrip(Echo echo) {
    SpscArrayQueue<Object> out = echo.out, back = echo.queue;
    for (Object element : ELEMENTS) {
      echo.send(out, element);
      echo.receive(back, element);
    }
  }

  /** One turn of elements sent on a schedule. The result is the counter; the time is that of the schedule. */
  @Benchmark
  public void queueDelay(Schedule schedule, Delays delays) {
    delays.add(schedule.receiveTurn());
  }

  /** A queue with a second thread, which repeats {@link #work} for the length of an iteration. */
  @State(Scope.Thread)
  public abstract static class Link {
    SpscArrayQueue<Object> queue;
    private QueueBenchmark way;
    private Thread thread;

    /** The nanoseconds in which a bare cache line went between this iteration's threads and back. */
    double lineTrip;

    /** Read only after a failed call, which soon comes once JMH's thread has finished. */
    volatile boolean stopped;

    /** A method that returns is compiled whole, where an endless loop is only replaced on the stack. */
    abstract boolean work();

    int capacity() {
      return CAPACITY;
    }

    void reset() {}

    @Setup(Level.Iteration)
    public void start(QueueBenchmark way) {
      this.way = way;
      queue = emptied(queue, capacity());
      stopped = false;
      reset();
      BareLine line = new BareLine();
      thread = new Thread(() -> {
        line.echo();
        while (work()) {}
      });
      thread.setDaemon(true);
      thread.start();
      lineTrip = line.ping();
    }

    /** As in Go, one queue serves every iteration, so that none begins with cold memory. */
    static SpscArrayQueue<Object> emptied(SpscArrayQueue<Object> queue, int capacity) {
      if (queue == null) {
        return new SpscArrayQueue<>(capacity);
      }
      queue.clear();
      return queue;
    }

    @TearDown(Level.Iteration)
    public void stop() throws InterruptedException {
      stopped = true;
      thread.join();
    }

    /** Returns false if the iteration ended first. */
    final boolean send(SpscArrayQueue<Object> queue, Object element) {
      while (!queue.offer(element)) {
        if (stopped) {
          return false;
        }
        way.backOff();
      }
      return true;
    }

    /** Returns false if the iteration ended first. */
    final boolean receive(SpscArrayQueue<Object> queue, Object due) {
      Object element;
      while ((element = queue.poll()) == null) {
        if (stopped) {
          return false;
        }
        way.backOff();
      }
      check(element == due, "an element arrived out of order");
      return true;
    }
  }

  /** One word that two threads count up in turns, as in bench/internal/team. */
  private static final class BareLine {
    private static final int GREETINGS = 200, TRIPS = 200, WORD = 16;
    private final AtomicLongArray padded = new AtomicLongArray(2 * WORD);

    /** Returns the nanoseconds of one round trip. The greetings wait until each thread has a CPU. */
    double ping() {
      answer(0, GREETINGS, 0);
      long start = System.nanoTime();
      answer(GREETINGS, GREETINGS + TRIPS, 0);
      return (double) (System.nanoTime() - start) / TRIPS;
    }

    void echo() {
      answer(0, GREETINGS + TRIPS, 1);
    }

    private void answer(int first, int end, int side) {
      for (long due = 2L * first + side; due < 2L * end; due += 2) {
        for (int spins = 1; padded.getAcquire(WORD) != due; spins++) {
          if (spins % (1 << 16) == 0) {
            Thread.yield();
          }
        }
        padded.setRelease(WORD, due + 1);
      }
    }
  }

  public static class Large extends Link {
    @Override
    final boolean work() {
      SpscArrayQueue<Object> queue = this.queue;
      for (Object element : ELEMENTS) {
        if (!send(queue, element)) {
          return false;
        }
      }
      return true;
    }

    final void receiveRound() {
      SpscArrayQueue<Object> queue = this.queue;
      for (Object due : ELEMENTS) {
        receive(queue, due);
      }
    }
  }

  public static class Small extends Large {
    @Param({"64", "1024"})
    public int capacity;

    @Override
    int capacity() {
      return capacity;
    }
  }

  public static class Echo extends Link {
    SpscArrayQueue<Object> out;

    @Override
    void reset() {
      out = emptied(out, CAPACITY);
    }

    @Override
    boolean work() {
      SpscArrayQueue<Object> out = this.out, back = queue;
      for (Object element : ELEMENTS) {
        if (!receive(out, element) || !send(back, element)) {
          return false;
        }
      }
      return true;
    }
  }

  /**
   * Element i is due i intervals after the start of a turn. As in Go, a turn lasts about 3 ms and
   * begins with an empty queue, so a backlog does not grow for ever.
   */
  public static class Schedule extends Link {
    private static final int WINDOW = 200, WINDOWS_A_TURN = 20;

    /** In nanoseconds. */
    @Param({"10", "1000"})
    public int interval;

    private int stride;
    private volatile long start;
    private volatile boolean ordered;

    @Override
    void reset() {
      stride = 600 / interval | 1;
    }

    int elementsATurn() {
      return WINDOWS_A_TURN * WINDOW * stride;
    }

    @Override
    boolean work() {
      if (!ordered) {
        return !stopped;
      }
      ordered = false;
      SpscArrayQueue<Object> queue = this.queue;
      long start = this.start = System.nanoTime();
      int n = elementsATurn(), interval = this.interval;
      for (int sent = 0; sent < n; ) {
        for (long due = Math.min((System.nanoTime() - start) / interval + 1, n); sent < due; sent++) {
          send(queue, ELEMENTS[sent % ROUND]);
        }
      }
      return true;
    }

    /** Returns the 99th percentile of each window. */
    long[] receiveTurn() {
      SpscArrayQueue<Object> queue = this.queue;
      long[] delays = new long[WINDOWS_A_TURN * WINDOW];
      int stride = this.stride, interval = this.interval;
      ordered = true;
      for (int sample = 0, i = 0; sample < delays.length; sample++) {
        receive(queue, ELEMENTS[i % ROUND]);
        delays[sample] = System.nanoTime() - start - (long) i++ * interval;
        for (; i < (sample + 1) * stride; i++) {
          receive(queue, ELEMENTS[i % ROUND]);
        }
      }
      long[] tails = new long[WINDOWS_A_TURN];
      Arrays.setAll(tails, w -> percentile(Arrays.copyOfRange(delays, w * WINDOW, (w + 1) * WINDOW), 99));
      return tails;
    }
  }

  /** JMH adds up a counter over the iterations, so read each iteration's own value. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Delays {
    private LongStream.Builder tails;

    @Setup(Level.Iteration)
    public void reset() {
      tails = LongStream.builder();
    }

    void add(long[] more) {
      Arrays.stream(more).forEach(tails);
    }

    /** The 99th percentile of the median window, in nanoseconds. */
    public long tailDelay() {
      return percentile(tails.build().toArray(), 50);
    }
  }

  private static long percentile(long[] values, int percent) {
    Arrays.sort(values);
    return values[values.length * percent / 100];
  }
}
