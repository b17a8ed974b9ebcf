package dev.oxphp.engine.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpoolTest {
  @Property(tries = 200, seed = "1")
  void whatWasAppendedComesBackFromAnyPositionAndInPieces(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] all = new byte[anySize(random, 22)];
    random.nextBytes(all);
    int share = anySize(random, 22);
    Semaphore freeBytes = new Semaphore(share);
    Spool spool = new Spool(freeBytes, null);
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
    assertThat(freeBytes.availablePermits()).isEqualTo(share);
  }

  @Example
  void aBodyGivesItsMemoryBackWhenOthersHaveTakenTheRest() throws IOException {
    Semaphore freeBytes = new Semaphore(250_000);
    try (Spool first = new Spool(freeBytes, null);
        Spool second = new Spool(freeBytes, null)) {
      first.append(ByteBuffer.allocate(100_000));
      second.append(ByteBuffer.allocate(100_000));
      assertThat(freeBytes.availablePermits()).isEqualTo(50_000);

      second.append(ByteBuffer.allocate(100_000));

      assertThat(second.length()).isEqualTo(200_000);
      assertThat(freeBytes.availablePermits()).isEqualTo(150_000);
    }
  }

  @Example
  void aBodyNeverShowsWhatAnotherHadInItsChunks() throws IOException {
    byte[] secret = new byte[ChunkPool.CHUNK_BYTES];
    Arrays.fill(secret, (byte) 1);
    Spool first = new Spool();
    first.append(ByteBuffer.wrap(secret));
    first.append(ByteBuffer.wrap(secret));
    byte[] beingSent = first.piece(0, null);
    first.close();
    Spool.of(secret).close();

    try (Spool second = new Spool();
        Spool third = new Spool()) {
      second.append(ByteBuffer.allocate(secret.length + 1));
      third.append(ByteBuffer.allocate(secret.length));

      assertThat(second.piece(secret.length, null)).containsExactly(0);
      assertThatThrownBy(() -> second.read(secret.length, 2, ByteBuffer.allocate(2)))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThat(beingSent).isEqualTo(secret).containsOnly(1);
    }
  }

  private static int anySize(Random random, int bits) {
    return random.nextInt(1 << random.nextInt(bits + 1));
  }
}
