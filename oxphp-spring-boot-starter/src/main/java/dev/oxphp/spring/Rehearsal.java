package dev.oxphp.spring;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request with which to ask Spring what it would do. It leaves the real one as it was. */
class Rehearsal extends QueryOnly {
  private final Map<String, Object> attributes;

  Rehearsal(HttpServletRequest request, Map<String, Object> attributes) {
    super(request);
    this.attributes = attributes;
  }

  /** A copy that may be changed. */
  static Map<String, Object> attributesOf(HttpServletRequest request) {
    Map<String, Object> copy = new HashMap<>();
    for (String name : Collections.list(request.getAttributeNames())) {
      copy.put(name, request.getAttribute(name));
    }
    return copy;
  }

  /** A container need not list its own, such as the client's certificate. */
  @Override
  public @Nullable Object getAttribute(String name) {
    return name.startsWith("jakarta.servlet.") ? super.getAttribute(name) : attributes.get(name);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    return Collections.enumeration(List.copyOf(attributes.keySet()));
  }

  @Override
  public void setAttribute(String name, @Nullable Object value) {
    attributes.compute(name, (same, old) -> value);
  }

  @Override
  public void removeAttribute(String name) {
    attributes.remove(name);
  }
}
