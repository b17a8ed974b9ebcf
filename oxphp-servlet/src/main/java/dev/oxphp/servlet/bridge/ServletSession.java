package dev.oxphp.servlet.bridge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.oxphp.servlet.transfer.RequestHandle;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Wire.Status;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One request's PHP session, kept in an attribute of the container's session. {@code
 * docs/sessions.adoc} has the format, which other nodes and later releases read.
 *
 * <p>Only opening it and changing its id need the request. The {@link HttpSession} outlives that,
 * so PHP can still write after the response.
 */
final class ServletSession {
  private static final String ATTRIBUTE_PREFIX = "dev.oxphp.session.";
  private static final Pattern HEADER = Pattern.compile("1:(\\d{1,9}):");
  private static final byte[] EMPTY = {};
  private static final String ENDED = "The session has ended, or another request changed its id";

  private final RequestHandle handle;
  private final String user;
  private volatile @Nullable HeldSession held;
  private String attribute = "";

  ServletSession(RequestHandle handle) {
    this.handle = handle;
    user = Objects.requireNonNullElse(handle.user(), "");
  }

  /** Gives the id. {@code name} is PHP's {@code session.name}. */
  CompletableFuture<String> open(String name) {
    attribute = ATTRIBUTE_PREFIX + name;
    HeldSession known = held;
    return known == null
        ? handle.change(this::holdUnlessLinked)
        : CompletableFuture.completedFuture(known.id());
  }

  /** Gives the new id. */
  CompletableFuture<String> renew() {
    return handle.change(
        request -> {
          if (held().hasEnded()) {
            throw new BridgeException(Status.UNAVAILABLE, ENDED);
          }
          request.changeSessionId();
          return hold(request);
        });
  }

  /** Whoever wrote a link knows its id, and would share the session of all who follow it. */
  private String holdUnlessLinked(HttpServletRequest request) {
    if (request.isRequestedSessionIdFromURL() && request.isRequestedSessionIdValid()) {
      throw new BridgeException(
          Status.UNAVAILABLE, "The session's id is from the URL, and PHP takes only a cookie's");
    }
    return hold(request);
  }

  private String hold(HttpServletRequest request) {
    HttpSession session = request.getSession();
    HeldSession now = new HeldSession(handle.container(), session, session.getId());
    held = now;
    return now.id();
  }

  private HeldSession held() {
    return Objects.requireNonNull(held);
  }

  /** A session that has ended is empty. */
  byte[] read() {
    Object stored = held().get(attribute, handle.mayBeEnding());
    if (stored == null) {
      return EMPTY;
    }
    String text = stored instanceof String string ? string : "";
    Matcher header = HEADER.matcher(text);
    int dataAt = header.lookingAt() ? header.end() + Integer.parseInt(header.group(1)) : -1;
    if (dataAt < 0 || dataAt > text.length()) {
      throw new BridgeException(
          Status.UNAVAILABLE,
          "The session attribute " + attribute + " is not in format 1, so it is left as it is");
    }
    String owner = text.substring(header.end(), dataAt);
    byte[] data = text.substring(dataAt).getBytes(ISO_8859_1);
    if (owner.equals(user)) {
      return data;
    }
    if (owner.isEmpty()) {
      store(data); // A visitor has logged in, and from now on it is theirs.
      return data;
    }
    destroy(); // HttpServletRequest.logout() leaves the attributes to whoever comes next.
    return EMPTY;
  }

  /** Throws unless the data is kept. Nothing may bring back a session that has ended. */
  void write(byte[] data) {
    if (!store(data) && data.length > 0) {
      throw new BridgeException(Status.UNAVAILABLE, ENDED);
    }
  }

  /** As a string, because WildFly copies a mutable attribute to other nodes whenever it is read. */
  private boolean store(byte[] data) {
    String value = "1:" + user.length() + ":" + user + new String(data, ISO_8859_1);
    return held().set(attribute, value, handle.mayBeEnding());
  }

  void destroy() {
    held().set(attribute, null, handle.mayBeEnding());
  }
}
