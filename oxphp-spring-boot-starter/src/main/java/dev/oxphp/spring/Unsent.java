package dev.oxphp.spring;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Proxy;
import org.springframework.util.ReflectionUtils;

/** A response that nobody gets, for filters that are only asked what they would do. */
final class Unsent extends HttpServletResponseWrapper {
  Unsent(HttpServletResponse real) {
    super(ignoringChanges(real));
  }

  private static HttpServletResponse ignoringChanges(HttpServletResponse real) {
    return (HttpServletResponse)
        Proxy.newProxyInstance(
            Unsent.class.getClassLoader(),
            new Class<?>[] {HttpServletResponse.class},
            (proxy, method, arguments) ->
                method.getReturnType() == void.class
                    ? null
                    : ReflectionUtils.invokeMethod(method, real, arguments));
  }

  @Override
  public PrintWriter getWriter() {
    return new PrintWriter(Writer.nullWriter());
  }

  @Override
  public ServletOutputStream getOutputStream() {
    return new ServletOutputStream() {
      @Override
      public void write(int dropped) {}

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setWriteListener(WriteListener listener) {}
    };
  }
}
