package dev.oxphp.it.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.support.ui.WebDriverWait;

/** Headless Chromium with a new profile. It can reach loopback and nothing else. */
public final class Browser implements AutoCloseable {
  private final Path folder = Workspace.folder("browser");
  private final Server chromedriver;
  private final RemoteWebDriver driver;

  public Browser() {
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(Workspace.script("libexec/serve-chromedriver"), Integer.toString(port));
    chromedriver = Server.start(command.directory(folder.toFile()), port);
    try {
      URI address = URI.create("http://127.0.0.1:" + port);
      driver = Workspace.unchecked(() -> new RemoteWebDriver(address.toURL(), options(), false));
    } catch (RuntimeException e) {
      chromedriver.stop();
      throw e;
    }
  }

  private ChromeOptions options() {
    ChromeOptions options =
        new ChromeOptions()
            .addArguments(
                "--headless",
                "--window-size=1280,900",
                "--user-data-dir=" + folder.resolve("profile"),
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                "--no-proxy-server",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                "--disable-quic",
                "--disable-sync");
    // Chromium refuses to start as root with its sandbox.
    return "root".equals(System.getProperty("user.name"))
        ? options.addArguments("--no-sandbox")
        : options;
  }

  public RemoteWebDriver driver() {
    return driver;
  }

  /** Waits until the function gives neither null nor false, nor fails, and returns its value. */
  public <T> T until(Function<? super WebDriver, T> condition) {
    return new WebDriverWait(driver, Await.PATIENCE)
        .ignoring(WebDriverException.class)
        .withMessage(() -> "see " + screenshot())
        .until(condition);
  }

  /** Waits for an element that matches this CSS selector. */
  public WebElement find(String selector) {
    return until(page -> page.findElement(By.cssSelector(selector)));
  }

  /** Saves a picture of the window in the workspace, and returns its path. */
  public Path screenshot() {
    return Workspace.unchecked(
        () ->
            Files.write(
                Files.createTempFile(folder, "window-", ".png"),
                driver.getScreenshotAs(OutputType.BYTES)));
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      chromedriver.stop();
    }
  }
}
