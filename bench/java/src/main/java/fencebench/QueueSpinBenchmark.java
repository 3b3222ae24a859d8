package fencebench;

/** The queue's benchmarks, backing off with a spin hint, which is PAUSE on x86. */
public class QueueSpinBenchmark extends QueueBenchmark {
  @Override
  protected void backOff() {
    Thread.onSpinWait();
  }
}
