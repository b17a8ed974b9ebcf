package dev.oxphp.spring;

import dev.oxphp.servlet.forms.OwnParameters;
import dev.oxphp.servlet.http.WireText;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.util.UriComponentsBuilder;

/** A request whose parameters are those of its query, so that asking for one reads no body. */
class QueryOnly extends OwnParameters {
  private @Nullable Map<String, String[]> parameters;

  QueryOnly(HttpServletRequest request) {
    super(request);
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    if (parameters == null) {
      MultiValueMap<String, String> decoded = new LinkedMultiValueMap<>();
      UriComponentsBuilder.newInstance()
          .query(getQueryString())
          .build()
          .getQueryParams()
          .forEach(
              (name, values) -> values.forEach(value -> decoded.add(decode(name), decode(value))));
      parameters = asParameterMap(decoded);
    }
    return parameters;
  }

  private static String decode(@Nullable String text) {
    return text == null ? "" : WireText.asUtf8(WireText.percentDecode(text.replace('+', ' ')));
  }
}
