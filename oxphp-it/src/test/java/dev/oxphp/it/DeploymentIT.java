package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Isolation;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Server;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Deploying, undeploying, and sharing a JVM. */
class DeploymentIT extends PhpTest {
  private static Fixture counting(String name) {
    return Fixture.worker(
        """
        function name() { return '%s'; }
        oxphp_worker(function () { static $count = 0; echo name(), ++$count; });
        error_log('teardown of ' . name());"""
            .formatted(name));
  }

  @Test
  @In.AllButJetty
  @Under.Both
  void theCodeAfterTheLoopRunsAtUndeployOrSigterm() {
    App own = deploy(counting("only"));
    assertThat(own.get("/").ok()).isEqualTo("only1");

    undeploy(own);

    expectInLog(own, "teardown of only");
  }

  @Test
  @In.Wars
  @Under.Threads
  void aRedeployServesTheNewCodeFromTheSameLibphp() throws IOException {
    allowInLog("teardown of");
    for (String version : List.of("first", "second", "third")) {
      App own = deploy("redeployed", counting(version));

      assertThat(own.get("/").ok()).isEqualTo(version + "1");
      assertThat(mappedCopiesOfLibphp(own.server())).hasSize(1);
      undeploy(own);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.oxphp.it.harness.Isolation#chosenOrBoth")
  @In.Tomcat
  void aRedeploySeesNewCodeThatHasTheOldDate(Isolation isolation) throws IOException {
    Path file = Workspace.folder("release").resolve("version.php");
    for (String version : List.of("first", "other")) {
      Workspace.write(file, "<?php echo '" + version + "';");
      Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000_000_000L));
      App own =
          deploy(Fixture.worker("oxphp_worker(fn () => require '" + file + "');").under(isolation));

      assertThat(own.get("/").ok()).isEqualTo(version);
      undeploy(own);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.oxphp.it.harness.Isolation#chosenOrBoth")
  @In.Wars
  void twoWarsEachRunTheirOwnPool(Isolation isolation) {
    allowInLog("teardown of");
    App shop = deploy(counting("shop").under(isolation));
    App blog = deploy(counting("blog").under(isolation));

    assertThat(Stream.of(shop, blog, shop).map(each -> each.get("/").ok()))
        .containsExactly("shop1", "blog1", "shop2");
    undeploy(shop);
    assertThat(blog.get("/").ok()).isEqualTo("blog2");
  }

  @Test
  void theDeprecatedWorkerFileStillStartsWorkerMode() {
    App own = deploy(Fixture.folder("snippets").bootstrap("").set("WORKER_FILE", "index.php"));

    assertThat(own.run("var_export(oxphp_is_worker());")).isEqualTo("true");
    assertThat(own.log().await("WORKER_FILE")).contains("WARN");
  }

  private static List<String> mappedCopiesOfLibphp(Server server) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + server.pid() + "/maps")).stream()
        .filter(line -> line.contains("/libphp"))
        .map(line -> line.substring(line.indexOf('/')))
        .distinct()
        .toList();
  }
}
