package fencebench;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/**
 * Runs one of the queue's benchmarks in short turns, for bench/java/versus. JMH cannot pause a fork
 * while another process has its turn, so this calls the benchmark's methods itself.
 *
 * <p>The arguments are the benchmark's class, its method and its parameter. Each line of input is
 * the length of a turn in nanoseconds. The answer is a line with the elements moved, the nanoseconds
 * that they took, those of a bare cache line's round trip, and the 99th percentile of delay or 0.
 */
public final class QueueTurns {
  /** A call of the benchmark's method, which returns the number of its elements. */
  private interface Invocation {
    int run();
  }

  private final QueueBenchmark benchmark;
  private final QueueBenchmark.Link link;
  private final Invocation invocation;
  private final QueueBenchmark.Delays delays = new QueueBenchmark.Delays();

  private QueueTurns(QueueBenchmark benchmark, String method, int parameter) {
    this.benchmark = benchmark;
    switch (method) {
      case "queue" -> {
        var large = new QueueBenchmark.Large();
        link = large;
        invocation = () -> { benchmark.queue(large); return QueueBenchmark.ROUND; };
      }
      case "queueCapacity" -> {
        var small = new QueueBenchmark.Small();
        small.capacity = parameter;
        link = small;
        invocation = () -> { benchmark.queueCapacity(small); return QueueBenchmark.ROUND; };
      }
      case "queueRoundTrip" -> {
        var echo = new QueueBenchmark.Echo();
        link = echo;
        invocation = () -> { benchmark.queueRoundTrip(echo); return QueueBenchmark.ROUND; };
      }
      case "queueDelay" -> {
        var schedule = new QueueBenchmark.Schedule();
        schedule.interval = parameter;
        link = schedule;
        invocation = () -> { benchmark.queueDelay(schedule, delays); return schedule.elementsATurn(); };
      }
      default -> throw new IllegalArgumentException("QueueBenchmark has no method " + method);
    }
  }

  public static void main(String[] args) throws Exception {
    var benchmark = (QueueBenchmark) Class.forName("fencebench." + args[0]).getConstructor().newInstance();
    var turns = new QueueTurns(benchmark, args[1], Integer.parseInt(args[2]));
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      System.out.println(turns.take(Long.parseLong(line)));
    }
  }

  private String take(long length) throws InterruptedException {
    delays.reset();
    link.start(benchmark);
    long elements = 0, took, start = System.nanoTime();
    do {
      // Reading the clock costs as much as a few dozen elements, so let thousands pass between two readings.
      for (long next = elements + 8000; elements < next; ) {
        elements += invocation.run();
      }
    } while ((took = System.nanoTime() - start) < length);
    link.stop();
    return new StringBuilder().append(elements).append(' ').append(took).append(' ').append(link.lineTrip).append(' ')
        .append(link instanceof QueueBenchmark.Schedule ? delays.tailDelay() : 0).toString();
  }
}
