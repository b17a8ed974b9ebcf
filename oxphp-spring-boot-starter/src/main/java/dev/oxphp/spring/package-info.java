/**
 * Runs {@code oxphp-servlet} in Spring Boot: its settings, files, beans, rules and metrics come
 * from Spring, and PHP gets the requests that Spring MVC has no handler for.
 *
 * <p>The container's threads enter the filters and the rules, and the bridge's threads the beans
 * and the transactions. Only a class that its configuration guards may name an optional library.
 */
package dev.oxphp.spring;
