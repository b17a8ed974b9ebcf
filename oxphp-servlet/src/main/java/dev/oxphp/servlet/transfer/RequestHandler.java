package dev.oxphp.servlet.transfer;

import dev.oxphp.config.EarlyHints;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.ErrorResponse;
import dev.oxphp.servlet.constraints.Guard;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.files.ScriptFiles;
import dev.oxphp.servlet.files.StaticFiles;
import dev.oxphp.servlet.htaccess.Amendment;
import dev.oxphp.servlet.htaccess.Client;
import dev.oxphp.servlet.htaccess.Decision;
import dev.oxphp.servlet.htaccess.Htaccess;
import dev.oxphp.servlet.htaccess.MustWait;
import dev.oxphp.servlet.http.RequestIds;
import dev.oxphp.servlet.routing.HiddenPaths;
import dev.oxphp.servlet.routing.RequestPath;
import dev.oxphp.servlet.routing.Resolution;
import dev.oxphp.servlet.routing.Route;
import dev.oxphp.servlet.routing.Router;
import dev.oxphp.servlet.tracing.Current;
import dev.oxphp.servlet.tracing.RequestTrace;
import dev.oxphp.servlet.tracing.Tracing;
import dev.oxphp.servlet.webapp.WarFiles;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Routes the requests of one release, and chooses how each travels. */
public final class RequestHandler {
  /** A response of this size fits any container's buffer, so writing it waits for no client. */
  private static final int SMALL_BYTES = 8 << 10;

  private final Container container;
  private final Router router;
  private final @Nullable Htaccess htaccess;
  private final WarRoutes war;
  private final Guard constraints;
  private final Answers answers;
  private final ScriptFiles scriptFiles;
  private final long maxBodyBytes;
  private final EarlyHints earlyHints;
  private final BiConsumer<PhpRequest, Responder> engine;
  private final InFlight inFlight;
  private final Traffic traffic;
  private final Supplier<Executor> contexts;
  private final Tracing tracing;
  private volatile @Nullable RequestHandler successor;

  public RequestHandler(
      Container container,
      Settings settings,
      Guard constraints,
      StaticFiles files,
      WarFiles warFiles,
      BiConsumer<PhpRequest, Responder> engine,
      InFlight inFlight,
      Traffic traffic,
      Supplier<Executor> contexts,
      Tracing tracing) {
    this.container = container;
    this.router = new Router(settings.application(), settings.fileRules());
    this.htaccess =
        settings.fileRules().readsHtaccess()
            ? new Htaccess(settings.application(), router, files::contentType, Clock.system())
            : null;
    this.war = new WarRoutes(warFiles, settings.fileRules().ownFiles());
    this.constraints = constraints;
    this.answers = new Answers(files);
    this.scriptFiles = new ScriptFiles(settings.fileRules().sendfile(), files);
    this.maxBodyBytes = settings.maxRequestBodyBytes();
    this.earlyHints = settings.earlyHints();
    this.engine = engine;
    this.inFlight = inFlight;
    this.traffic = traffic;
    this.contexts = contexts;
    this.tracing = tracing;
  }

  /** Admits no more requests. One that is just arriving goes to the next release's handler. */
  public void handOverTo(RequestHandler next) {
    successor = next;
    inFlight.close();
  }

  public void handle(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    AsyncTransfer.throwIfBrokenOff(request);
    String id = RequestIds.choose(request.getHeader(RequestIds.HEADER));
    RequestTrace trace = tracing.ofRequest(request, id);
    ResponseSink sink =
        new ResponseSink(
            response,
            container,
            container.exchangeOf(response),
            request.getDispatcherType(),
            request.getProtocol(),
            request.getMethod(),
            id,
            trace,
            traffic,
            System.nanoTime());
    traffic.requests.increment();
    if (trace == null) {
      admit(request, sink);
    } else {
      admitTraced(request, sink, trace);
    }
  }

  @SuppressWarnings("try")
  private void admitTraced(HttpServletRequest request, ResponseSink sink, RequestTrace trace)
      throws IOException, ServletException {
    try (Current current = trace.makeCurrent()) {
      admit(request, sink);
    } catch (IOException | ServletException | RuntimeException | Error e) {
      trace.fail(e.getClass().getName());
      throw e;
    } finally {
      trace.leave();
    }
  }

  /** Whether the document root has a file or folder at the path, or for {@code /}, a page. */
  public boolean has(String path) {
    return path.equals("/")
        ? !(router.route(router.canonical(path, "", path)).route() instanceof Route.NotFound)
        : router.has(path);
  }

  /** For a call from Java, which needs no routing. The release can't stop before it is queued. */
  public void submit(PhpRequest request, Responder responder) {
    boolean admitted = inFlight.enter();
    try {
      if (admitted || successor == null) {
        engine.accept(request, responder);
      } else {
        successor.submit(request, responder);
      }
    } finally {
      inFlight.leave();
    }
  }

  private void admit(HttpServletRequest request, ResponseSink sink)
      throws IOException, ServletException {
    boolean admitted = inFlight.enter();
    try {
      if (admitted) {
        serve(request, sink);
      } else if (successor != null) {
        successor.admit(request, sink);
      } else {
        traffic.turnedAway.increment();
        send(request, sink, ErrorResponse.SHUTTING_DOWN.response());
      }
    } finally {
      inFlight.leave();
    }
  }

  private void serve(HttpServletRequest request, ResponseSink sink)
      throws IOException, ServletException {
    Target target = war.target(request);
    if (sink.dispatch() == DispatcherType.REQUEST && HiddenPaths.isForbiddenRaw(target.rawPath())) {
      send(request, sink, PhpResponse.notFound());
      return;
    }
    RequestPath path =
        container.endsPathAtSemicolon()
            ? router.canonicalOfCut(target.rawPath(), target.prefix(), target.path())
            : router.canonical(target.rawPath(), target.prefix(), target.path());
    if (path == null) {
      send(request, sink, PhpResponse.text(400, "Bad Request: a folder's name is followed by ;"));
      return;
    }
    Decision decision;
    try {
      decision = decide(request, target, path, sink.mayBlock());
    } catch (MustWait e) {
      // Only the standalone server's I/O threads may not wait, and it has no filter or constraint.
      AsyncTransfer transfer = Objects.requireNonNull(startAsync(request, sink));
      request.getAsyncContext().start(() -> serveSlowly(request, sink, target, path, transfer));
      return;
    }
    if (!constraints.admit(
        request, sink.response(), path.prefix(), decision.paths(), decision.entry())) {
      sink.responded(sink.response().getStatus());
      return;
    }
    if (decision.route() instanceof Route.Php php) {
      Submission submission = submission(request, sink, target, php, decision.amendment());
      AsyncTransfer transfer = startAsync(request, sink);
      if (transfer != null) {
        transfer.run(submission.upload(), submission.handle(), submission.engine());
      } else {
        new BlockingTransfer(sink)
            .run(submission.upload(), submission.handle(), submission.engine());
      }
    } else if (decision.route() instanceof Route.Page page) {
      WarRoutes.run(page, request, sink.response());
      sink.responded(sink.response().getStatus());
    } else {
      send(request, sink, answers.of(request, target, decision));
    }
  }

  private void serveSlowly(
      HttpServletRequest request,
      ResponseSink sink,
      Target target,
      RequestPath path,
      AsyncTransfer transfer) {
    try {
      Decision decision = decide(request, target, path, true);
      if (decision.route() instanceof Route.Php php) {
        Submission submission = submission(request, sink, target, php, decision.amendment());
        transfer.run(submission.upload(), submission.handle(), submission.engine());
      } else {
        transfer.respond(answers.of(request, target, decision));
      }
    } catch (RuntimeException e) {
      Log.error("A request can't be routed", "request_id", sink, "error", e);
      transfer.respond(ErrorResponse.FAILED.response());
    }
  }

  private Decision decide(
      HttpServletRequest request, Target target, RequestPath path, boolean mayWait) {
    Resolution ofWar = war.resolve(request, target, path, router);
    if (ofWar != null) {
      return Decision.of(ofWar);
    }
    if (htaccess == null) {
      return Decision.of(router.route(path));
    }
    return htaccess.decide(
        () -> PhpRequests.client(request, target, scriptFiles), path, target.query(), mayWait);
  }

  private record Submission(
      Upload upload, RequestHandle handle, BiConsumer<PhpRequest, Responder> engine) {}

  private Submission submission(
      HttpServletRequest request,
      ResponseSink sink,
      Target target,
      Route.Php php,
      @Nullable Amendment amendment) {
    Client client =
        amendment == null ? PhpRequests.client(request, target, scriptFiles) : amendment.client();
    PhpRequest copy = PhpRequests.copy(request, client, sink, target, php.script());
    RequestTrace trace = sink.trace();
    if (trace != null) {
      trace.routedTo(php.script().name());
    }
    RequestHandle handle =
        new RequestHandle(container, constraints.pinUser(request), copy.login(), contexts.get());
    BiConsumer<PhpRequest, Responder> submit = submitter(sink, handle, amendment);
    if (amendment == null) {
      return new Submission(new Upload(request, copy, maxBodyBytes), handle, submit);
    }
    PhpRequest amended = amendment.amend(copy);
    return new Submission(
        amendment.isErrorPage()
            ? Upload.ofNothing(request, amended)
            : new Upload(request, amended, Math.min(maxBodyBytes, amendment.mostBodyBytes())),
        handle,
        submit);
  }

  /** The {@code .htaccess} files have their say after a file has replaced the script's output. */
  private BiConsumer<PhpRequest, Responder> submitter(
      ResponseSink sink, RequestHandle handle, @Nullable Amendment amendment) {
    boolean whole =
        sink.dispatch() != DispatcherType.INCLUDE
            && sink.dispatch() != DispatcherType.ERROR
            && (amendment == null || !amendment.isErrorPage());
    return (request, transfer) -> {
      UnaryOperator<PhpResponse> amend =
          script -> {
            PhpResponse response = scriptFiles.resolve(request, script, whole);
            return amendment == null ? response : amendment.amend(response);
          };
      HintSender hints = new HintSender(earlyHints, request, sink, handle);
      handle.wentToPhp();
      engine.accept(request, new AmendedResponder(transfer, amend, hints, handle));
    };
  }

  private void send(HttpServletRequest request, ResponseSink sink, PhpResponse response)
      throws IOException {
    boolean atOnce = response.body().length() <= SMALL_BYTES && sink.mayBlock();
    AsyncTransfer transfer = atOnce ? null : startAsync(request, sink);
    if (transfer != null) {
      transfer.respond(response);
    } else {
      new BlockingTransfer(sink).send(response);
    }
  }

  /**
   * Null if the request must block. Whoever dispatched here or wrapped the request or response
   * expects the response to be there on return, and few wrappers pass a listener on.
   */
  private @Nullable AsyncTransfer startAsync(HttpServletRequest request, ResponseSink sink)
      throws IOException {
    if (sink.dispatch() != DispatcherType.REQUEST
        || !request.isAsyncSupported()
        || request.isAsyncStarted()
        || request instanceof ServletRequestWrapper
        || sink.response() instanceof ServletResponseWrapper) {
      return null;
    }
    ServletOutputStream output;
    try {
      output = sink.response().getOutputStream();
    } catch (IllegalStateException e) {
      return null; // A filter took the writer.
    }
    RequestTrace trace = sink.trace();
    Runnable onEnd =
        trace == null
            ? inFlight::leave
            : () -> {
              trace.leave();
              inFlight.leave();
            };
    AsyncTransfer transfer = new AsyncTransfer(request, sink, output, onEnd);
    inFlight.enter();
    if (trace != null) {
      trace.hold();
    }
    return transfer;
  }
}
