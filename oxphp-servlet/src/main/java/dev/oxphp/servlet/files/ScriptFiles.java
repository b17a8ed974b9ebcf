package dev.oxphp.servlet.files;

import dev.oxphp.config.Sendfile;
import dev.oxphp.engine.exchange.FileHeader;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.files.SendfileFolders.OpenFile;
import dev.oxphp.servlet.http.WireText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends the file that a script names in {@code X-Sendfile} or {@code X-Accel-Redirect}. */
public final class ScriptFiles {
  private static final String TYPE = "X-Sendfile-Type";
  private static final String MAPPING = "X-Accel-Mapping";
  private static final int LONGEST_LOGGED_NAME = 1000;

  /** A script's headers that described its own output, or that {@link Download} writes. */
  private static final Set<String> REPLACED =
      Set.of(
          "accept-ranges",
          "content-encoding",
          "content-length",
          "content-range",
          "content-type",
          "etag",
          "last-modified");

  private final boolean byProxy;
  private final SendfileFolders folders;
  private final StaticFiles types;
  private final List<Header> offer;

  public ScriptFiles(Sendfile settings, StaticFiles types) {
    this.types = types;
    byProxy = settings.byProxy();
    folders = new SendfileFolders(settings.folders());
    // With X-Sendfile as the type, Symfony would also hand over the files of other folders.
    offer =
        settings.folders().isEmpty()
            ? List.of()
            : List.of(
                new Header(TYPE, FileHeader.ACCEL_REDIRECT),
                new Header(MAPPING, folders.mapping()));
  }

  /**
   * Puts our word on how to hand a file over in the place of the client's, whose mapping could turn
   * one file's path into another's URL.
   */
  public void offerIn(List<Header> requestHeaders) {
    if (!byProxy) {
      requestHeaders.removeIf(
          header ->
              header.name().equalsIgnoreCase(TYPE) || header.name().equalsIgnoreCase(MAPPING));
      requestHeaders.addAll(offer);
    }
  }

  /**
   * The response that the client gets for the script's.
   *
   * @param whole whether that is the whole answer, for which conditions and ranges were meant
   */
  public PhpResponse resolve(PhpRequest request, PhpResponse script, boolean whole) {
    Header named = byProxy ? null : FileHeader.in(script.headers());
    if (named == null) {
      return script;
    }
    List<Header> headers = new ArrayList<>(script.headers());
    headers.removeIf(FileHeader::is);
    if (!FileHeader.countsWith(script.status())) {
      return new PhpResponse(script.status(), headers, script.body(), script.isOwn());
    }
    script.body().close();
    PhpResponse file;
    try {
      Path path =
          named.name().equalsIgnoreCase(FileHeader.ACCEL_REDIRECT)
              ? folders.byUrl(named.value())
              : SendfileFolders.byPath(named.value(), request.script().file());
      file = send(path, headers, whole ? request.headers() : List.of());
    } catch (IOException e) {
      file = refuse(request, named, e);
    }
    // An error must not be saved or cached as the file, but a new session's cookie still counts.
    boolean failed = file.isOwn();
    headers.removeIf(
        header ->
            failed
                ? !header.name().equalsIgnoreCase("Set-Cookie")
                : REPLACED.contains(header.name().toLowerCase(Locale.ROOT)));
    headers.addAll(file.headers());
    return new PhpResponse(file.status(), headers, file.body(), failed);
  }

  private PhpResponse send(Path path, List<Header> script, List<Header> request)
      throws IOException {
    OpenFile file = folders.open(path);
    PhpResponse response = null;
    try {
      Validators validators =
          Validators.of(file.attributes())
              .unless(first(script, "ETag"), first(script, "Last-Modified"));
      String type =
          Objects.requireNonNullElseGet(
              first(script, "Content-Type"),
              () -> types.contentType(String.valueOf(path.getFileName())));
      response =
          new Download(validators, file.channel().size(), type, file::channel)
              .respond(name -> first(request, name));
      return response;
    } finally {
      if (response == null || !(response.body() instanceof FileBody)) {
        file.channel().close();
      }
    }
  }

  private PhpResponse refuse(PhpRequest request, Header named, IOException error) {
    String cause;
    PhpResponse response = PhpResponse.notFound();
    if (offer.isEmpty()) {
      cause = "set SENDFILE_PATHS to its folder, or to proxy if a proxy in front sends it";
    } else if (error instanceof SendfileFolders.Refused) {
      cause = String.valueOf(error.getMessage());
    } else if (error instanceof NoSuchFileException) {
      cause = "there is no such file";
    } else if (error instanceof AccessDeniedException) {
      cause = "the server's user may not read it, or a folder that holds it";
      response = PhpResponse.text(403, "Forbidden");
    } else {
      cause = error.toString();
    }
    String name = named.value().substring(0, Math.min(named.value().length(), LONGEST_LOGGED_NAME));
    Log.warn(
        "The file that a script named is not sent",
        "request_id",
        request,
        "header",
        named.name() + ": " + WireText.asUtf8(name),
        "cause",
        cause);
    return response;
  }

  private static @Nullable String first(List<Header> headers, String name) {
    return headers.stream()
        .filter(header -> header.name().equalsIgnoreCase(name))
        .map(Header::value)
        .findFirst()
        .orElse(null);
  }
}
