package dev.oxphp.servlet.values;

import dev.oxphp.servlet.transfer.RequestHandle;
import dev.oxphp.servlet.values.Wire.Status;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What PHP is told: a status and one value. */
public final class Answer {
  private static final int MAX_CAUSES = 8;
  private static final int MAX_MESSAGE_CHARS = 8192;

  private Answer() {}

  /** Throws a {@link BridgeException} for a value that can't cross. */
  public static byte[] of(@Nullable Object value) {
    return write(Status.OK, value);
  }

  /** PHP may name any attribute, so the getters of the container's own objects are not called. */
  public static byte[] ofAttribute(@Nullable Object value) {
    return new ValueWriter(Status.OK, Answer::isApplications).write(value);
  }

  private static boolean isApplications(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    while (loader != null && !loader.equals(Answer.class.getClassLoader())) {
      loader = loader.getParent();
    }
    return loader != null;
  }

  /** Never throws, though an exception's own methods may. */
  public static byte[] ofFailure(Throwable failure) {
    if ((failure instanceof CompletionException || failure instanceof InvocationTargetException)
        && failure.getCause() != null) {
      return ofFailure(failure.getCause());
    }
    if (failure instanceof BridgeException error) {
      return write(error.status, messageOf(error));
    }
    if (failure instanceof RequestHandle.Expired) {
      return write(Status.UNAVAILABLE, messageOf(failure));
    }
    List<List<String>> innermostFirst = new ArrayList<>();
    for (Throwable cause = failure;
        cause != null && innermostFirst.size() < MAX_CAUSES;
        cause = unlessItThrows(cause::getCause)) {
      innermostFirst.add(0, List.of(cause.getClass().getName(), messageOf(cause)));
    }
    return write(Status.JAVA_EXCEPTION, innermostFirst);
  }

  private static String messageOf(Throwable failure) {
    String message = Objects.requireNonNullElse(unlessItThrows(failure::getMessage), "");
    return message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
  }

  private static <T> @Nullable T unlessItThrows(Supplier<@Nullable T> method) {
    try {
      return method.get();
    } catch (RuntimeException | Error e) {
      return null;
    }
  }

  private static byte[] write(Status status, @Nullable Object value) {
    return new ValueWriter(status, type -> true).write(value);
  }
}
