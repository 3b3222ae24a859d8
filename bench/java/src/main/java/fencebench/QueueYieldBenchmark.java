package fencebench;

/** The queue's benchmarks, backing off with a yield to the operating system. */
public class QueueYieldBenchmark extends QueueBenchmark {
  @Override
  protected void backOff() {
    Thread.yield();
  }
}
