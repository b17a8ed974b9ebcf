package dev.oxphp.servlet.monitoring;

import java.util.Map;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/**
 * Gives our histograms buckets in place of percentiles, which can't be added up across servers.
 * MicroProfile Metrics takes that only from MicroProfile Config, where any other source wins.
 */
public final class HistogramDefaults implements ConfigSource {
  private static final String OURS = Publisher.PREFIX + ".*=";
  private static final String BUCKET_MICROS =
      "100,250,500,1000,2500,5000,10000,25000,50000,100000,250000,500000,"
          + "1000000,2500000,5000000,10000000,30000000,60000000";
  private static final Map<String, String> VALUES =
      Map.of(
          "mp.metrics.distribution.percentiles",
          OURS,
          "mp.metrics.distribution.histogram.buckets",
          OURS + BUCKET_MICROS);

  /** For the service loader. */
  public HistogramDefaults() {}

  @Override
  public Set<String> getPropertyNames() {
    return VALUES.keySet();
  }

  @Override
  public @Nullable String getValue(String name) {
    return VALUES.get(name);
  }

  @Override
  public String getName() {
    return "OxPHP's histogram defaults";
  }

  @Override
  public int getOrdinal() {
    return 1;
  }
}
