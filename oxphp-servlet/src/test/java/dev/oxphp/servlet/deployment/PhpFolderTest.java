package dev.oxphp.servlet.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.catalina.Context;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PhpFolderTest {
  @TempDir Path home;

  @Test
  void aWarThatStaysPackedIsCopiedAndTheCopyRemoved() throws Exception {
    Path war = home.resolve("app.war");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(war))) {
      for (String name : List.of("worker.php", "public/café.css")) {
        zip.putNextEntry(new ZipEntry("WEB-INF/php/" + name));
        zip.write(name.getBytes(UTF_8));
      }
    }
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(home.toString());
    ((StandardHost) tomcat.getHost()).setUnpackWARs(false);
    Context context = tomcat.addContext("/app", war.toString());
    tomcat.start();
    try {
      PhpFolder folder = PhpFolder.of(context.getServletContext());
      assertThat(folder.path().resolve("worker.php")).hasContent("worker.php");
      assertThat(folder.path().resolve("public/café.css"))
          .content(UTF_8)
          .isEqualTo("public/café.css");
      folder.close();
      assertThat(folder.path()).doesNotExist();
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
  }
}
