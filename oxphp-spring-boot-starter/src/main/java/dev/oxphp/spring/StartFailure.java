package dev.oxphp.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** PHP can't start, for a reason that its message gives in full. */
final class StartFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StartFailure(IllegalStateException failure) {
    super(failure.getMessage(), failure);
  }

  /** Has Boot print the reason in place of a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<StartFailure> {
    @Override
    protected FailureAnalysis analyze(Throwable root, StartFailure failure) {
      return new FailureAnalysis(
          failure.getMessage(),
          "PHP's files belong in src/main/resources/php, and a setting such as PHP_WORKERS is the property oxphp.php-workers.",
          failure);
    }
  }
}
