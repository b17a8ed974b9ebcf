/**
 * The settings: their names, defaults and rules. They are read once, on the thread that deploys,
 * into immutable records.
 */
package dev.oxphp.config;
