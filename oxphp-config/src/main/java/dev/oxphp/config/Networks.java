package dev.oxphp.config;

import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.HostName;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.List;
import java.util.stream.Stream;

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

  private final List<IPAddress> blocks;

  private Networks(List<IPAddress> blocks) {
    this.blocks = blocks;
  }

  /** From CIDRs and single addresses, with commas between them. */
  public static Networks parse(String text) {
    return new Networks(
        Stream.of(text.split(",", -1)).map(String::strip).map(Networks::block).toList());
  }

  private static IPAddress block(String text) {
    IPAddress address = new IPAddressString(text, PLAIN_CIDR).getAddress();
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
    return address != null && blocks.stream().anyMatch(block -> block.contains(address));
  }
}
