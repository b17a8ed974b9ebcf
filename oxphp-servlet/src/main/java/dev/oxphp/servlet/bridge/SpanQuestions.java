package dev.oxphp.servlet.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.servlet.tracing.PhpSpans;
import dev.oxphp.servlet.values.Question;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers {@code OxPHP\Jakarta\Span}; {@code jakarta/span.c} is the other half. */
final class SpanQuestions {
  private SpanQuestions() {}

  static @Nullable Object answer(Question question, PhpSpans spans) {
    switch (question.topic) {
      case TRACEPARENT -> {
        return spans.traceparent(question.fiber);
      }
      case TRACE_HEADERS -> {
        return spans.headers(question.fiber);
      }
      case START_SPAN -> {
        long id = spans.start(question.fiber, question.text());
        set(spans, id, question.values());
        return id;
      }
      case SET_SPAN -> set(spans, question.integer(), question.values());
      case FAIL_SPAN -> spans.fail(question.integer(), question.text(), question.text());
      default -> spans.end(question.integer());
    }
    return null;
  }

  private static void set(PhpSpans spans, long id, List<@Nullable Object> namesAndValues) {
    for (int i = 0; i + 1 < namesAndValues.size(); i += 2) {
      Object name = namesAndValues.get(i);
      spans.set(
          id,
          name instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(name),
          namesAndValues.get(i + 1));
    }
  }
}
