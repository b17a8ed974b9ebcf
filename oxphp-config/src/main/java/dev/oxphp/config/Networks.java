package dev.oxphp.config;

import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.HostName;
import inet.ipaddr.HostNameParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressNetwork.IPAddressGenerator;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some IPv4 and IPv6 networks. It never looks a name up. */
public final class Networks {
  /** Without the short forms, in which "10.1" is 10.0.0.1. */
  private static final IPAddressStringParameters PLAIN_CIDR =
      new IPAddressStringParameters.Builder()
          .allowEmpty(false)
          .allowAll(false)
          .allowSingleSegment(false)
          .allowPrefixOnly(false)
          .allow_inet_aton(false)
          .setRangeOptions(RangeParameters.NO_RANGE)
          .toParams();

  private static final HostNameParameters PLAIN_HOST =
      new HostNameParameters.Builder()
          .allowEmpty(false)
          .allowService(false)
          .getAddressOptionsBuilder()
          .allowEmpty(false)
          .allowAll(false)
          .allowSingleSegment(false)
          .allowPrefix(false)
          .allowMask(false)
          .allow_inet_aton(false)
          .setRangeOptions(RangeParameters.NO_RANGE)
          .getParentBuilder()
          .toParams();
  private static final IPAddressGenerator ADDRESSES = new IPAddressGenerator();
  private static final int MAX_LITERAL = 100;

  private final List<IPAddress> blocks;

  private Networks(List<IPAddress> blocks) {
    this.blocks = blocks;
  }

  /** From CIDRs and single addresses, with commas between them. */
  public static Networks parse(String text) {
    return new Networks(
        Stream.of(text.split(",", -1)).map(String::strip).map(Networks::block).toList());
  }

  /** Null for any other text. */
  public static @Nullable IPAddress addressOrCidr(String text) {
    return new IPAddressString(text, PLAIN_CIDR).getAddress();
  }

  private static IPAddress block(String text) {
    IPAddress address = addressOrCidr(text);
    if (address == null) {
      throw new IllegalArgumentException(
          "must be addresses or CIDRs with commas between them, such as 127.0.0.1,10.0.0.0/8,"
              + "fd00::/8, but has \""
              + text
              + '"');
    }
    return address.toPrefixBlock();
  }

  /** For a client's address as a container gives it. False for any other text. */
  public boolean contains(String client) {
    IPAddress address = new HostName(client).asAddress();
    return address != null && contains(address);
  }

  public boolean contains(InetAddress client) {
    return contains(ADDRESSES.from(client.getAddress()));
  }

  private boolean contains(IPAddress address) {
    return blocks.stream().anyMatch(block -> block.contains(address));
  }

  /** One address, perhaps with a port, as a proxy writes it. Null for any other text. */
  public static @Nullable InetSocketAddress literal(String text) {
    HostName host = text.length() > MAX_LITERAL ? null : new HostName(text.strip(), PLAIN_HOST);
    IPAddress address = host == null ? null : host.asAddress();
    if (host == null || address == null || address.isPrefixed()) {
      return null;
    }
    try {
      // Through its bytes, which have no zone to look up, and make ::ffff:10.0.0.1 plain IPv4.
      InetAddress plain = InetAddress.getByAddress(address.getBytes());
      return new InetSocketAddress(plain, Objects.requireNonNullElse(host.getPort(), 0));
    } catch (UnknownHostException e) {
      throw new AssertionError("an address has 4 or 16 bytes", e);
    }
  }
}
