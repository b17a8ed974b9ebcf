package dev.oxphp.it.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Says in which containers a test class or method runs. A test with no mark runs in the standalone
 * server alone. A method's marks replace those of its class.
 */
public interface In {
  @Retention(RetentionPolicy.RUNTIME)
  @interface WildFly {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tomcat {}

  /** Each deployment is a JVM of its own. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Standalone {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Jetty {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Tomcat11 {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Payara {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Liberty {}

  /** Each deployment is a boot jar in a JVM of its own. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Spring {}

  /** Every container that takes a WAR. Only bin/test-containers starts them all. */
  @Retention(RetentionPolicy.RUNTIME)
  @Wars
  @Jetty
  @Tomcat11
  @Payara
  @Liberty
  @interface EveryContainer {}

  /** WildFly and Tomcat, where all deployments share one JVM. */
  @Retention(RetentionPolicy.RUNTIME)
  @WildFly
  @Tomcat
  @interface Wars {}

  /** For what each container does in its own way. */
  @Retention(RetentionPolicy.RUNTIME)
  @Wars
  @Standalone
  @interface AllButJetty {}
}
