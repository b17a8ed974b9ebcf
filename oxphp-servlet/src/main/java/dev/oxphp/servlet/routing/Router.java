package dev.oxphp.servlet.routing;

import dev.oxphp.config.Application;
import dev.oxphp.config.FileRules;
import dev.oxphp.config.Mode;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.servlet.routing.DocumentRoot.Found;
import dev.oxphp.servlet.routing.DocumentRoot.Use;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The routing rules of the four modes. */
public final class Router {
  private static final Route NOT_FOUND = new Route.NotFound();
  private static final String INDEX_SCRIPT = "index.php";
  private static final String INDEX_PAGE = "index.html";

  /** What answers, in direct mode, for a path that names nothing. */
  public enum Fallback {
    ROOT_INDEX,
    NONE
  }

  private final Mode mode;
  private final DocumentRoot root;
  private final Path entryFile;
  private final String entryPath;
  private final boolean entryIsInRoot;

  public Router(Application application, FileRules rules) {
    Path folder = application.documentRoot();
    mode = application.mode();
    root = new DocumentRoot(folder, rules);
    entryFile = Objects.requireNonNullElse(application.entryFile(), folder);
    entryIsInRoot = entryFile.startsWith(folder);
    entryPath = "/" + (entryIsInRoot ? folder.relativize(entryFile) : entryFile.getFileName());
  }

  /**
   * The one spelling of a request's path. It asks the disk only about a path with a semicolon.
   *
   * @param rawPath the whole path as it was sent, one character for each byte
   * @param prefix the context path and the servlet's prefix, decoded
   * @param containerPath the rest, as the container decoded it
   */
  public RequestPath canonical(String rawPath, String prefix, String containerPath) {
    return Spellings.canonical(rawPath, prefix, containerPath, root::exists);
  }

  /**
   * As {@link #canonical}, in a container that has read the path only up to its first semicolon.
   *
   * @return null if dropping a parameter there would lead on into a folder, past the filters that
   *     guard what is in it
   */
  public @Nullable RequestPath canonicalOfCut(String rawPath, String prefix, String containerPath) {
    return Spellings.canonicalOfCut(rawPath, prefix, containerPath, root);
  }

  /** Whether the document root has a file or folder at this path. */
  public boolean has(String path) {
    return root.exists(path);
  }

  public Resolution route(RequestPath request) {
    return route(request, request.path(), Fallback.ROOT_INDEX);
  }

  /**
   * Routes a request as if it were for another path.
   *
   * @param path below the prefix and decoded: the request's own, or where a rewrite led
   */
  public Resolution route(RequestPath request, String path, Fallback fallback) {
    return new Search(request, Spellings.mergeSlashes(path)).resolve(fallback);
  }

  /** One request's way to its route, which gathers the paths that it passes. */
  private final class Search {
    private final RequestPath request;
    private final String path;
    private final Set<String> paths = new LinkedHashSet<>();
    private @Nullable String entry;

    Search(RequestPath request, String path) {
      this.request = request;
      this.path = path;
    }

    Resolution resolve(Fallback fallback) {
      paths.add(request.path());
      Route route = route(fallback);
      // A rewrite to the front controller says nothing of the route.
      if (!(route instanceof Route.Php && runsOnlyTheEntryFile() && path.endsWith(".php"))) {
        paths.add(path);
      }
      return new Resolution(route, List.copyOf(paths), entry);
    }

    private Route route(Fallback fallback) {
      if (HiddenPaths.isForbidden(path) || root.hasDotFile(path)) {
        return NOT_FOUND;
      }
      Found named = root.find(path);
      if (named != null && !(named.use() == Use.RUN && runsOnlyTheEntryFile())) {
        return offer(named, "");
      }
      return switch (mode) {
        case WORKER, FRONT_CONTROLLER -> entryScript();
        case DIRECT -> direct(fallback);
        case SINGLE_PAGE -> singlePage();
      };
    }

    private boolean runsOnlyTheEntryFile() {
      return mode == Mode.WORKER || mode == Mode.FRONT_CONTROLLER;
    }

    private Route entryScript() {
      entry = entryIsInRoot ? entryPath : null;
      addRoutes(entryPath);
      // A framework also drops its script's folder, and here any URL reaches it without that.
      String folder = entryPath.substring(0, entryPath.lastIndexOf('/') + 1);
      if (folder.length() > 1) {
        for (String route : List.copyOf(paths)) {
          if (route.startsWith(folder)) {
            paths.add(route.substring(folder.length() - 1));
          }
        }
      }
      boolean named = path.startsWith(entryPath) && path.startsWith("/", entryPath.length());
      String pathInfo = named ? path.substring(entryPath.length()) : "";
      return new Route.Php(new Script(entryFile, request.prefix() + entryPath, pathInfo));
    }

    private Route direct(Fallback fallback) {
      Route route = scriptWithPathInfo();
      if (route != null) {
        return route;
      }
      boolean slash = path.endsWith("/");
      Found index = index(slash ? path : path + "/");
      if (index != null) {
        return slash || index.use() == Use.REFUSE ? offer(index, "") : new Route.AddSlash();
      }
      index = fallback == Fallback.ROOT_INDEX ? index("/") : null;
      return index == null ? NOT_FOUND : offer(index, "");
    }

    private Route singlePage() {
      Route route = scriptWithPathInfo();
      if (route != null) {
        return route;
      }
      if (path.lastIndexOf('.') > path.lastIndexOf('/')) {
        return NOT_FOUND;
      }
      entry = entryIsInRoot ? entryPath : null;
      return new Route.Static(entryFile, entryPath);
    }

    private @Nullable Found index(String folder) {
      Found script = root.find(folder + INDEX_SCRIPT);
      return script != null ? script : root.find(folder + INDEX_PAGE);
    }

    private @Nullable Route scriptWithPathInfo() {
      for (int at = path.indexOf(".php/"); at >= 0; at = path.indexOf(".php/", at + 1)) {
        int end = at + ".php".length();
        Found script = root.find(path.substring(0, end));
        if (script != null) {
          return offer(script, path.substring(end));
        }
        if (!root.isDirectory(path.substring(0, end))) {
          break;
        }
      }
      return null;
    }

    private Route offer(Found file, String pathInfo) {
      if (file.use() == Use.REFUSE) {
        return NOT_FOUND;
      }
      String name = file.paths().get(0);
      for (String known : file.paths()) {
        paths.add(known);
        paths.add(known + pathInfo);
        String folder = known.substring(0, known.lastIndexOf('/') + 1);
        if (mode == Mode.DIRECT && isIndex(known, folder)) {
          paths.add(folder);
        }
        if (known.endsWith("/" + INDEX_SCRIPT) && !pathInfo.isEmpty()) {
          paths.add(folder + pathInfo.substring(1));
        }
      }
      if (file.use() == Use.SEND) {
        return new Route.Static(file.real(), name);
      }
      // Another script is a front controller only if a rewrite shows it to be one.
      if (name.endsWith("/" + INDEX_SCRIPT) || !path.equals(request.path())) {
        addRoutes(name);
      }
      return new Route.Php(
          new Script(file.real(), file.named(), request.prefix() + name, pathInfo));
    }

    private boolean isIndex(String file, String folder) {
      String name = file.substring(folder.length());
      return name.equals(INDEX_SCRIPT)
          || (name.equals(INDEX_PAGE) && !root.exists(folder + INDEX_SCRIPT));
    }

    /** A framework takes its route from {@code REQUEST_URI}, whatever led to its script. */
    private void addRoutes(String script) {
      Spellings.addRoutes(request.prefix(), script, request.path(), paths);
      for (String reading : request.readings()) {
        paths.add(reading);
        Spellings.addRoutes(request.prefix(), script, reading, paths);
      }
      if (path.startsWith(script + "/")) {
        Spellings.addRoutes(request.prefix(), script, path, paths);
      }
    }
  }
}
