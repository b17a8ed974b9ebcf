package dev.oxphp.engine.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpoolTest {
  @Property(tries = 200, seed = "1")
  void whatWasAppendedComesBackFromAnyPositionAndInPieces(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] all = new byte[anySize(random, 22)];
    random.nextBytes(all);
    Spool spool = new Spool();
    for (int at = 0, count; at < all.length; at += count) {
      count = Math.min(all.length - at, anySize(random, 19));
      spool.append(ByteBuffer.wrap(all, at, count));
    }

    int from = random.nextInt(all.length + 1);
    ByteBuffer part = ByteBuffer.allocate(random.nextInt(all.length - from + 1));
    spool.read(from, part.capacity(), part);
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    try (ResponseBuffer body = ResponseBuffer.of(spool)) {
      while (!body.finished()) {
        sent.write(body.poll());
      }
    }

    assertThat(part.flip()).isEqualTo(ByteBuffer.wrap(all, from, part.capacity()));
    assertThat(Arrays.mismatch(sent.toByteArray(), all)).isEqualTo(-1);
  }

  private static int anySize(Random random, int bits) {
    return random.nextInt(1 << random.nextInt(bits + 1));
  }
}
