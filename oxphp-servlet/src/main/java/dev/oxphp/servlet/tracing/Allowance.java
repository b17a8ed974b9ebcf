package dev.oxphp.servlet.tracing;

import io.opentelemetry.api.trace.Span;

/** How much one request's PHP, with its async tasks, may put into spans of its own. */
final class Allowance {
  static final int SPANS = 1000;

  /** Of their names, attributes and errors. */
  static final int CHARS = 1 << 20;

  private int spansLeft = SPANS;
  private int charsLeft = CHARS;
  private long droppedSpans;
  private long droppedAttributes;

  synchronized boolean admitsSpan(int chars) {
    boolean admitted = spansLeft > 0 && take(chars);
    if (admitted) {
      spansLeft--;
    } else {
      droppedSpans++;
    }
    return admitted;
  }

  synchronized boolean admitsAttribute(boolean spanHasRoom, int chars) {
    boolean admitted = spanHasRoom && take(chars);
    if (!admitted) {
      droppedAttributes++;
    }
    return admitted;
  }

  private boolean take(int chars) {
    boolean fits = chars <= charsLeft;
    if (fits) {
      charsLeft -= chars;
    }
    return fits;
  }

  synchronized void reportIn(Span span) {
    if (droppedSpans > 0) {
      span.setAttribute("oxphp.dropped_spans", droppedSpans);
    }
    if (droppedAttributes > 0) {
      span.setAttribute("oxphp.dropped_attributes", droppedAttributes);
    }
  }
}
