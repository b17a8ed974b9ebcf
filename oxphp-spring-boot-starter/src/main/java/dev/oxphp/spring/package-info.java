/**
 * Runs {@code oxphp-servlet} in Spring Boot: its settings, files, beans, rules and metrics come
 * from Spring, and PHP gets the requests that Spring MVC has no handler for.
 *
 * <ul>
 *   <li>Start and stop: {@code OxPhpAutoConfiguration} wires all of it. {@code PhpLifecycle} starts
 *       PHP on a {@code SpringPlatform}, and {@code Drain} stops it.
 *   <li>Requests: {@code PhpPaths} decides which are PHP's, {@code BodyFilter} keeps their bodies
 *       unread, and {@code PhpFilter} takes them from Spring MVC.
 *   <li>Security: {@code SecurityLogins} knows the user, and {@code SecurityGuard} applies the
 *       rules.
 *   <li>The bridge: {@code SpringBeans}, {@code SpringDatabases}, {@code ClientDefinitions}, and
 *       {@code SessionStore} for Spring Session.
 * </ul>
 *
 * <p>The container's threads enter the filters and the rules, and the bridge's threads the beans
 * and the transactions. Only a class that its configuration guards may name an optional library.
 */
package dev.oxphp.spring;
