package dev.oxphp.it.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.servlet.ServletComponentScan;

/** The harness takes out of its jar the libraries that a test doesn't ask for. */
@SpringBootApplication(proxyBeanMethods = false)
@ServletComponentScan("dev.oxphp.it.containers")
public final class Application {
  private Application() {}

  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }
}
