package dev.oxphp.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.servlet.deployment.PhpApplication;
import dev.oxphp.servlet.forms.FormKeeper;
import dev.oxphp.servlet.releases.FakeWorkers;
import io.smallrye.config.SmallRyeConfigBuilder;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The servlet in an embedded container, with the test in the engine's place. It is mapped to {@code
 * /*}, and to {@code /blocking/*} without async support. A filter acts on the header {@code
 * Filter}, and one that comes before the {@link FormKeeper} on {@code Early-Filter}.
 */
@Timeout(60)
@ParameterizedClass
@EnumSource(Container.class)
abstract class ServletFixture {
  static final int LIMIT_BYTES = 2 << 20;
  static final String FORM = "application/x-www-form-urlencoded";

  @TempDir static Path home;
  static final BlockingQueue<Call> CALLS = new LinkedBlockingQueue<>();
  static PhpApplication application;
  static ServletContext servletContext;
  static Container.Running running;

  @Parameter Container container;
  Wire wire;

  record Call(PhpRequest request, String body, Responder responder) {
    void answer(int status, ResponseBody content, String... lines) {
      responder.respond(
          new PhpResponse(
              status,
              Stream.of(lines)
                  .map(line -> line.split(": ", 2))
                  .map(pair -> new Header(pair[0], pair[1]))
                  .toList(),
              content));
    }

    void answer(String text) {
      answer(200, ScriptedBody.of(text));
    }
  }

  @BeforeEach
  void start() throws Exception {
    CALLS.clear();
    running =
        container.start(
            (classes, context) -> setUp(context), Files.createTempDirectory(home, "work"));
    wire = new Wire(running.port());
  }

  @AfterEach
  void stop() throws Exception {
    wire.close();
    // A request that was never released holds the drain up.
    CompletableFuture.runAsync(application::close).get(20, TimeUnit.SECONDS);
    running.server().close();
    assertThat(CALLS).as("requests that should not have reached PHP").isEmpty();
  }

  static Call nextCall() throws InterruptedException {
    return Objects.requireNonNull(CALLS.poll(20, TimeUnit.SECONDS), "no request reached PHP");
  }

  /** Answers the next request, reads that answer, and returns what PHP was given. */
  Call served() throws Exception {
    Call call = nextCall();
    call.answer("ok");
    assertThat(wire.response().body()).isEqualTo("ok");
    return call;
  }

  static String noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static Settings settings() {
    assertDoesNotThrow(() -> Files.writeString(home.resolve("index.php"), ""));
    assertDoesNotThrow(() -> Files.writeString(home.resolve(".env"), ""));
    Config config =
        new SmallRyeConfigBuilder()
            .withDefaultValue("DOCUMENT_ROOT", ".")
            .withDefaultValue("ENTRY_FILE", "index.php")
            .withDefaultValue("DRAIN_TIMEOUT_SECONDS", "120")
            .withDefaultValue("MAX_REQUEST_BODY_MIB", Integer.toString(LIMIT_BYTES >> 20))
            .build();
    return assertDoesNotThrow(() -> SettingsReader.forWar(config, home));
  }

  private static void setUp(ServletContext context) {
    servletContext = context;
    application =
        assertDoesNotThrow(
            () ->
                PhpApplication.install(
                    context,
                    settings(),
                    ServletFixture::settings,
                    (settings, abandoned) -> new FakeWorkers(ServletFixture::submit),
                    () -> Runnable::run));
    for (String prefix : List.of("", "/blocking")) {
      ServletRegistration.Dynamic servlet = context.addServlet("php" + prefix, PhpServlet.class);
      servlet.setAsyncSupported(prefix.isEmpty());
      servlet.setMultipartConfig(new MultipartConfigElement(home.toString()));
      servlet.addMapping(prefix + "/*");
    }
    addFilter(context, "Early-Filter");
    FormKeeper.install(context, PhpServlet.class.getName());
    addFilter(context, "Filter");
  }

  private static void addFilter(ServletContext context, String header) {
    var filter = context.addFilter(header, new ActingFilter(header));
    filter.setAsyncSupported(true);
    filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
  }

  private static void submit(PhpRequest request, Responder responder) {
    try (Spool spool = request.body()) {
      ByteBuffer body = ByteBuffer.allocate((int) spool.length());
      spool.read(0, body.capacity(), body);
      CALLS.add(new Call(request, new String(body.array(), ISO_8859_1), responder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record ActingFilter(String header) implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      HttpServletRequest http = (HttpServletRequest) request;
      switch (String.valueOf(http.getHeader(header))) {
        case "parameter" -> request.getParameter("any");
        case "utf8-parameter" -> {
          request.setCharacterEncoding("UTF-8");
          request.getParameter("any");
        }
        case "token" ->
            ((HttpServletResponse) response)
                .setHeader("X-Token", URLEncoder.encode(request.getParameter("token"), UTF_8));
        case "parts" -> http.getParts();
        case "utf8-parts" -> {
          request.setCharacterEncoding("UTF-8");
          http.getParts();
        }
        case "reader" -> request.getReader().readLine();
        case "headers" -> {
          response.setCharacterEncoding("UTF-16");
          ((HttpServletResponse) response).addHeader("Set-Cookie", "filter=1");
          ((HttpServletResponse) response).addHeader("Cache-Control", "no-store");
        }
        case "wrap" -> {
          chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) response));
          return;
        }
        case "forward" -> {
          request.getRequestDispatcher("/blocking/target?to=1").forward(request, response);
          return;
        }
        case "include" -> {
          response.setContentType("text/html;charset=UTF-8");
          response.getWriter().write("[");
          request.getRequestDispatcher("/blocking/target?to=1").include(request, response);
          response.getWriter().write("]");
          return;
        }
        default -> {}
      }
      chain.doFilter(request, response);
    }
  }
}
