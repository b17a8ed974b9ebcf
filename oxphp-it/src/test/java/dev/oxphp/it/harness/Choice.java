package dev.oxphp.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Code that changes something, an expression that reads it, and its value without and with that.
 */
public record Choice(String change, String reading, String usual, String changed) {
  private String read() {
    return "echo " + reading + ";";
  }

  public void endsWithItsRequest(App app) {
    assertThat(app.run(read())).as("before").isEqualTo(usual);
    assertThat(app.run(change + read())).isEqualTo(changed);
    assertThat(app.run(read())).as("afterwards").isEqualTo(usual);
  }

  public void followsItsRequest(App app) {
    Latch before = new Latch();
    Latch latch = new Latch();
    try {
      var earlier = app.hold(before, before.suspending() + read());
      var chooser = app.hold(latch, change + latch.suspending() + read());

      assertThat(app.run(read())).as("a newcomer").isEqualTo(usual);
      before.open();
      assertThat(earlier.join().ok()).as("a neighbour").isEqualTo(usual);
      latch.open();
      assertThat(chooser.join().ok()).isEqualTo(changed);
    } finally {
      before.open();
      latch.open();
    }
  }
}
