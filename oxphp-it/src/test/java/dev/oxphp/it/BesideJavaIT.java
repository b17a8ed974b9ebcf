package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.beside.JavaNeighbours;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PHP under a prefix, among a WAR's servlets, filters and constraints. */
@In.Wars
class BesideJavaIT extends PhpTest {
  BesideJavaIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .file("public/style.css", "static")
            .java(JavaNeighbours.class)
            .webXml(
                """
                <servlet>
                  <servlet-name>php</servlet-name>
                  <servlet-class>dev.oxphp.servlet.PhpServlet</servlet-class>
                  <async-supported>true</async-supported>
                </servlet>
                <servlet-mapping>
                  <servlet-name>php</servlet-name>
                  <url-pattern>/php/*</url-pattern>
                </servlet-mapping>
                <security-constraint>
                  <web-resource-collection>
                    <web-resource-name>closed</web-resource-name>
                    <url-pattern>/php/closed/*</url-pattern>
                    <!-- Forwards and includes go here all the same. -->
                    <url-pattern>/php/target</url-pattern>
                  </web-resource-collection>
                  <auth-constraint/>
                </security-constraint>"""));
  }

  @Test
  void phpTakesItsPrefixAndNoMore() {
    String code = "echo $_SERVER['SCRIPT_NAME'], ' ', $_SERVER['REQUEST_URI'];";

    assertThat(app.php(code).path("/php/a?b").send().ok())
        .isEqualTo("%s/php/index.php %<s/php/a?b", app.contextPath());
    assertThat(app.get("/php/style.css").ok()).isEqualTo("static");
    assertThat(app.get("/java/hello").ok()).isEqualTo("Java");
    assertThat(app.get("/elsewhere").status()).isEqualTo(404);
  }

  @Test
  void aSecurityConstraintGuardsPhp() {
    assertThat(app.php("").path("/php/closed/page").send().status()).isEqualTo(403);
  }

  @Test
  void aFormThatAFilterHasReadIsStillInPost() {
    Response response =
        app.php("echo json_encode([$_GET, $_POST], JSON_UNESCAPED_UNICODE);")
            .path("/php/filtered/?q=1&both=query")
            .form("token=t&list[]=1&list[]=2&both=form&name=%D0%87+%26")
            .send();

    assertThat(response.header("X-Token")).isEqualTo("t");
    assertThat(response.ok())
        .startsWith("[{\"q\":\"1\",\"both\":\"query\"},{")
        .contains("\"token\":\"t\"", "\"list\":[\"1\",\"2\"]", "\"both\":\"form\"", "\"Ї &\"")
        .containsOnlyOnce("\"q\"");
  }

  @Test
  @In.Wars
  @In.Payara
  @In.Liberty
  void aFilterThatReadsAFormLeavesItsMalformedFieldsToPhp() {
    Response response =
        app.php("echo http_build_query($_POST);")
            .path("/php/filtered/")
            .form("rate=100%&token=t&name=caf%E9")
            .send();

    assertThat(response.ok()).isEqualTo("rate=100%25&token=t&name=caf%E9");
    assertThat(response.header("X-Token")).isEqualTo("t");
  }

  @Test
  void userAndSchemeAreTheContainers() {
    String code =
        "echo $_SERVER['REMOTE_USER'], ' ', $_SERVER['AUTH_TYPE'], ' ', $_SERVER['HTTPS'];";

    assertThat(app.php(code).path("/php/filtered/?token=t").send().ok()).isEqualTo("ann FORM on");
  }

  @Test
  void aServletCanForwardToPhp() {
    Response response =
        app.php("http_response_code(201); echo $_GET['from'], ' ', $_POST['a'];")
            .path("/java/forward")
            .form("a=1")
            .send();

    assertThat(response.text()).isEqualTo("java 1");
    assertThat(response.status()).isEqualTo(201);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/java/include-in-writer", "/java/include-in-stream"})
  void aServletCanIncludePhp(String path) {
    assertThat(app.php("http_response_code(201); echo 'Ї ', $_GET['from'];").path(path).send().ok())
        .isEqualTo("before Ї java after");
  }
}
