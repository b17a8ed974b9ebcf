package dev.oxphp.it.containers;

import static dev.oxphp.it.harness.Descriptors.basic;
import static dev.oxphp.it.harness.Descriptors.closed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Descriptors;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A WAR that declares no mapping for PHP keeps its own pages and files. */
@In.EveryContainer
class JavaPagesIT extends PhpTest {
  private static final String PHP =
      "echo 'PHP ', $_SERVER['SCRIPT_NAME'], ' ', $_SERVER['PATH_INFO'] ?? '';";

  private static final List<String> PRIVATE_FILES =
      List.of(
          "stray.php",
          "css/db.inc",
          "css/.env",
          "css/old.jsp.bak",
          "php.ini",
          "microprofile-config.properties",
          "META-INF/secret.txt",
          "WEB-INF/secret.html",
          "WEB-INF/php/config.txt",
          "WEB-INF/php/public/source.php",
          "staff/list.txt",
          "office/index.html");

  JavaPagesIT() {
    super(fixture());
  }

  private static Fixture fixture() {
    Fixture fixture =
        Fixture.snippets(Mode.WORKER)
            .addedToReadyWar()
            .file("public/both.txt", "PHP's")
            .file("public/upload.jsp", "<%= 6 * 7 %>")
            .webFile("both.txt", "the WAR's")
            .webFile("index.html", "the WAR's index")
            .webFile("css/site.css", "b { color: red }")
            .webFile("docs/index.html", "manual")
            .webJar("webjars/lib/1.0/lib.js", "library")
            .webFile("hello.jsp", "<%-- SECRET --%>JSP <%= 6 * 7 %>")
            // Jetty runs a fragment as a page.
            .webFile("css/part.jspf", "<%-- SECRET --%>part")
            .webFile("tools/index.jsp", "<%-- SECRET --%>tools")
            .webFile(
                "page.jsp",
                """
                <jsp:include page="/WEB-INF/head.html"/>,<jsp:include page="/WEB-INF/view.jsp"/>,\
                <jsp:include page="/index.php/part"/>""")
            .webFile("forward.jsp", "<jsp:forward page=\"/index.php/whole\"/>")
            .webFile("WEB-INF/head.html", "head")
            .webFile("WEB-INF/view.jsp", "view")
            .webFile(
                "form.xhtml",
                """
                <html xmlns="http://www.w3.org/1999/xhtml" xmlns:h="jakarta.faces.html"
                    xmlns:ui="jakarta.faces.facelets">
                  <h:head><h:outputStylesheet name="faces.css"/></h:head>
                  <h:body>
                    <ui:remove>SECRET</ui:remove>
                    <h:form id="f"><h:inputText id="name" value="#{visitor.name}"/></h:form>
                    Hello, #{visitor.name}
                  </h:body>
                </html>""")
            .webFile("resources/faces.css", "i { color: blue }")
            .webFile(
                "WEB-INF/faces-config.xml",
                "<faces-config xmlns='https://jakarta.ee/xml/ns/jakartaee' version='4.0'/>")
            .java(JavaParts.class)
            .webXml(closed("/staff/*") + closed("/office/index.html") + Descriptors.LOGIN);
    for (String path : PRIVATE_FILES) {
      fixture = fixture.webFile(path, "SECRET");
    }
    return fixture;
  }

  private Response get(String path) {
    return app.php(PHP).path(path).send();
  }

  private String php(String pathInfo) {
    return "PHP " + app.contextPath() + "/index.php " + pathInfo;
  }

  @Test
  void phpHasTheRootAndEveryPathThatNamesNoFile() {
    for (String path : List.of("/", "/cart/1", "/css/missing.css", "/css/", "/hello")) {
      assertThat(get(path).ok()).as(path).isEqualTo(php(""));
    }
    assertThat(get("/index.php/a%20b").ok()).isEqualTo(php("/a b"));
    assertThat(app.php("echo $_POST['a'];").form("a=1").send().ok()).isEqualTo("1");
  }

  @Test
  void theWarsFilesAreSentAfterThoseOfTheDocumentRoot() {
    Response style = get("/css/site.css");

    assertThat(style.ok()).isEqualTo("b { color: red }");
    assertThat(style.header("Content-Type")).startsWith("text/css");
    assertThat(get("/webjars/lib/1.0/lib.js").ok()).isEqualTo("library");
    assertThat(get("/index.html").ok()).isEqualTo("the WAR's index");
    assertThat(get("/docs/").ok()).isEqualTo("manual");
    assertThat(get("/docs").header("Location")).endsWith(app.contextPath() + "/docs/");
    assertThat(get("/both.txt").ok()).isEqualTo("PHP's");
  }

  @Test
  void soTheyAreInAWarWithNoPages() {
    // Liberty would run this one as JSP.
    Fixture upload = Fixture.snippets(Mode.WORKER).webFile("upload.jsw", "<%= 6 * 7 %>");
    App plain = deploy(upload.webFile("css/site.css", "style"));

    assertThat(plain.get("/css/site.css").ok()).isEqualTo("style");
    assertThat(plain.php("echo 'PHP';").path("/upload.jsw").send().ok()).isEqualTo("PHP");
    for (String extension : List.of("jsp", "jspx", "jsv", "jsw", "xhtml", "jsf", "faces")) {
      assertThat(plain.php(PHP).path("/index.php/old/link." + extension).send().ok())
          .isEqualTo("PHP " + plain.contextPath() + "/index.php /old/link." + extension);
    }
  }

  @Test
  void aJspRunsAndCanIncludeOrForwardToPhp() {
    assertThat(get("/hello.jsp").ok()).isEqualTo("JSP 42");
    assertThat(get("/tools/").ok()).isEqualTo("tools");
    assertThat(get("/page.jsp").ok()).isEqualTo("head,view," + php("/part"));
    assertThat(get("/forward.jsp").ok()).isEqualTo(php("/whole"));
  }

  @Test
  void aJspInTheDocumentRootDoesNotRun() {
    allowInLog("upload.jsp");

    assertThat(get("/upload.jsp").status()).isEqualTo(404);
  }

  @Test
  @In.WildFly
  @In.Payara
  @In.Liberty
  void facesRestAndBeansWork() {
    Response form = get("/form.xhtml");
    assertThat(form.ok()).contains("Hello, nobody");
    String style = first("href=\"" + app.contextPath() + "([^\";]*)", form.text());
    String state = first("ViewState[^>]*value=\"([^\"]*)", form.text());

    Response posted =
        app.request("/form.xhtml")
            .header("Cookie", form.cookies())
            .form(
                "f=f&f_SUBMIT=1&f:name=Ann&jakarta.faces.ViewState="
                    + URLEncoder.encode(state, UTF_8))
            .send();

    assertThat(posted.ok()).contains("Hello, Ann");
    assertThat(get(style).ok()).isEqualTo("i { color: blue }");
    assertThat(get("/api/hello").ok()).isEqualTo("JAX-RS");
    assertThat(app.run("echo OxPHP\\Jakarta\\Bean::named('visitor')->greet('PHP');"))
        .isEqualTo("Hello, PHP");
  }

  private static String first(String pattern, String text) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return match.group(1);
  }

  @Test
  void aClosedFileNeedsItsLoginUnderEitherPath() {
    for (String path : List.of("/staff/list.txt", "/office/index.html", "/office/")) {
      assertThat(get(path).status()).as(path).isEqualTo(401);
      assertThat(app.request(path).header("Authorization", basic("user2")).send().ok())
          .isEqualTo("SECRET");
    }
  }

  @Test
  void noSourceOrPrivateFileLeaksThroughAnyServlet() {
    // Each container complains in its own words of the pages that it can't find.
    allowInLog("");
    List<String> files = new ArrayList<>(PRIVATE_FILES);
    files.addAll(
        List.of("hello.jsp", "css/part.jspf", "form.xhtml", "tools/index.jsp", "source.php"));
    List<String> leaks = new ArrayList<>();
    for (String file : files) {
      for (String spelling :
          List.of(
              "/%s",
              "//%s",
              "/%s/",
              "/%s;.jsp",
              "/%s;a.css",
              "/%s%%00.jsp",
              "/%s.xhtml",
              "/%s.jsf",
              "/css/../%s",
              "/css/..;/%s",
              "/css%%2F..%%2F%s",
              "/faces/%s",
              "/jakarta.faces.resource/%s.xhtml?ln=..",
              "/faces/jakarta.faces.resource/%s?loc=..",
              "/api/../%s")) {
        String path = spelling.formatted(file);
        if (app.exchange(app.head("GET", path, PHP) + "\r\n").contains("SECRET")) {
          leaks.add(path);
        }
      }
    }

    assertThat(leaks).isEmpty();
  }
}
