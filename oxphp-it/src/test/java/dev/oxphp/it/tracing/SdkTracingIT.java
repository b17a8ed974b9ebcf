package dev.oxphp.it.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Under;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The jar, with the plain SDK on its class path and an {@code OpenTelemetry} bean. */
@In.Standalone
@Under.Processes
class SdkTracingIT extends TracingTest {
  @BeforeEach
  void deployOnce() {
    Fixture fixture =
        FIXTURE
            .java(SdkBean.class)
            .set("RECEIVER", receiver.endpoint() + "/v1/traces")
            .set("ACCESS_LOG", "all");
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      String name = String.valueOf(Path.of(entry).getFileName());
      if (name.startsWith("opentelemetry-") && !name.contains("-proto-")) {
        fixture = fixture.copy("WEB-INF/lib/" + name, Path.of(entry));
      }
    }
    app = shared(fixture);
  }

  @Override
  void stopTheApp() {
    if (app != null) {
      undeploy(app);
    }
  }

  @Test
  void theAccessLogHasTheTraceId() {
    traced("").path("/logged").send().ok();

    assertThat(app.log().await("\"uri\":\"/logged\"")).contains("\"trace_id\":\"" + id);
  }
}
