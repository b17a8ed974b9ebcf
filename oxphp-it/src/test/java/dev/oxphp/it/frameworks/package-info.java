/** Real applications, libraries and extensions, from Debian's packages. */
package dev.oxphp.it.frameworks;
