package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.springframework.context.annotation.Profile;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Spring's own answers, beside PHP's. */
@RestController
@Profile("pages")
class Pages implements WebMvcConfigurer {
  /** The bootstrap exposes it. */
  @PhpClient("prices")
  interface Prices {
    int of(String product);

    String stored();

    CompletionStage<Integer> later(String product);
  }

  private final Prices prices;

  Pages(Prices prices) {
    this.prices = prices;
  }

  /** A careless one, which publishes PHP's folder. */
  @Override
  public void addResourceHandlers(ResourceHandlerRegistry registry) {
    registry
        .addResourceHandler("/open/all/**")
        .addResourceLocations("classpath:/static/", "classpath:/php/");
  }

  @GetMapping("/open/price")
  int price(@RequestParam String of) {
    return prices.of(of);
  }

  @GetMapping("/open/stored")
  String stored() {
    return prices.stored();
  }

  @GetMapping("/open/stored-in-transaction")
  @Transactional
  String storedInTransaction() {
    return prices.stored();
  }

  @GetMapping("/open/later")
  CompletionStage<Integer> later(@RequestParam String of) {
    return prices.later(of);
  }

  /** Calls PHP when a file appears. */
  @GetMapping("/open/held")
  int held(@RequestParam String latch) throws IOException, InterruptedException {
    Files.createFile(Path.of(latch, "arrived"));
    while (!Files.exists(Path.of(latch, "open"))) {
      Thread.sleep(10);
    }
    return prices.of("pen");
  }

  /** Spring asks each request for this parameter, before it looks at the path. */
  @PostMapping(
      path = {"/open/upload", "/open/uploads/{kind}"},
      params = "name")
  String upload(@RequestParam String name, @RequestParam MultipartFile file) {
    return name + file.getSize();
  }

  @PutMapping("/open/form")
  String form(@RequestParam String name) {
    return name;
  }

  @GetMapping("/open/forward")
  ModelAndView forward() {
    return new ModelAndView("forward:/open/php", Map.of("greeting", "hello"));
  }
}
