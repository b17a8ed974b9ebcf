package dev.oxphp.servlet.htaccess;

import dev.oxphp.config.Networks;
import dev.oxphp.engine.exchange.Connection;
import inet.ipaddr.IPAddress;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Clients, by their address or their host name. */
final class Network {
  private static final Pattern FIRST_BYTES = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){0,2})\\.?");
  private static final Pattern NUMERIC = Pattern.compile("[\\d.]+|.*[:/].*");
  private static final Pattern HOST = Pattern.compile("[\\w.-]+");

  private Network() {}

  /** Null for any other text. It looks no name up. */
  static @Nullable IPAddress address(String text) {
    IPAddress address = Networks.addressOrCidr(text);
    return address != null && address.isIPv6() && address.toIPv6().isIPv4Mapped()
        ? address.toIPv6().getEmbeddedIPv4Address()
        : address;
  }

  /** From an address, its first bytes, or an address with a prefix length or a mask. */
  static IPAddress block(Directive owner, String text) {
    Matcher first = FIRST_BYTES.matcher(text);
    String whole = text;
    if (first.matches()) {
      int bytes = 1 + (int) first.group(1).chars().filter(letter -> letter == '.').count();
      whole = first.group(1) + ".0".repeat(4 - bytes) + "/" + 8 * bytes;
    }
    IPAddress address = address(whole);
    if (address == null) {
      throw owner.fault("needs an IP address or a network, but has " + text);
    }
    return address.toPrefixBlock();
  }

  static Predicate<Visit> ofAddress(Directive owner, String text) {
    IPAddress block = block(owner, text);
    return visit -> {
      IPAddress client = visit.exchange.clientAddress();
      if (client == null) {
        throw owner.fault("can't be checked, since the client has no IP address");
      }
      return block.contains(client);
    };
  }

  static Predicate<Visit> ofDomain(Directive owner, String text) {
    if (!HOST.matcher(text).matches()) {
      throw owner.fault("needs a host name or an address, but has " + text);
    }
    String domain = Text.lower(text.startsWith(".") ? text : "." + text);
    return visit -> ("." + visit.exchange.clientHostName()).endsWith(domain);
  }

  static Predicate<Visit> ofEither(Directive owner, String text) {
    return NUMERIC.matcher(text).matches() ? ofAddress(owner, text) : ofDomain(owner, text);
  }

  static boolean isLocal(Visit visit) {
    IPAddress client = visit.exchange.clientAddress();
    Connection connection = visit.exchange.client.connection();
    return client != null
        && (client.isLoopback() || client.equals(address(connection.serverAddress())));
  }
}
