package dev.oxphp.servlet;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets PHP call a public method of a {@code @Named} CDI bean, through {@code
 * OxPHP\Jakarta\Bean::named()}.
 *
 * <p>On a class or interface it marks the public methods declared there, and not those that are
 * inherited. Static methods, and methods that {@link Object} has, can never be called.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PhpCallable {}
