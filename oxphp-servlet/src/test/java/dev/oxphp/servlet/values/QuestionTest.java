package dev.oxphp.servlet.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JavaType;
import com.sun.management.ThreadMXBean;
import dev.oxphp.servlet.values.Wire.Status;
import dev.oxphp.servlet.values.Wire.Tag;
import dev.oxphp.servlet.values.Wire.Topic;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A worker that is crashing can send any bytes as a question. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QuestionTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int[] BAD_NUMBERS = {
    -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE - 16, 1 << 28, 1 << 24, 8, 12
  };
  private static final List<String> TEXTS =
      List.of("", "a", "7", "01", "1e999999999", "next", "é", new UUID(1, 2).toString());

  private final Random random = new Random(1);

  record Node(List<Node> next) {}

  /** Its parameters are the kinds that a bean's may be. */
  interface Bean {
    void take(
        Object any,
        String text,
        byte[] bytes,
        int small,
        float[] floats,
        BigDecimal decimal,
        BigInteger integer,
        UUID id,
        Tag constant,
        Map<Long, List<String>> map,
        Node record,
        Instant instant,
        Duration duration,
        Optional<Period> period);
  }

  @Test
  void readsEveryKindOfValue() {
    byte[] call = encode(Topic.CALL_BEAN, "bean", Tag.TRUE, Tag.INTEGER, 7L, Tag.FLOAT, 0.5);
    byte[] map = encode(Tag.MAP, 2, "a", Tag.LIST, 1, Tag.FALSE, Tag.INTEGER, 3L, "b", Tag.NULL);
    Question question = new Question(encode(call, map));

    assertThat(question.topic).isEqualTo(Topic.CALL_BEAN);
    assertThat(question.text()).isEqualTo("bean");
    assertThat(question.values())
        .containsExactly(true, 7L, 0.5, Map.of("a", List.of(false), "3", "b"), null);
  }

  @Test
  void readsArraysAsDeepAsPhpSendsThemAndNoDeeper() {
    assertThat(new Question(nestedLists(Wire.MAX_DEPTH, 1)).values()).hasSize(1);
    for (int depth : new int[] {Wire.MAX_DEPTH + 1, 400_000}) {
      assertThatThrownBy(() -> new Question(nestedLists(depth, 1)).values())
          .isInstanceOf(BridgeException.class)
          .hasMessageContaining("more than 64 levels");
    }
  }

  @Test
  void nestedCountsThatEachFitReserveNothing() {
    byte[] unknownTags = new byte[1 << 20];
    Arrays.fill(unknownTags, (byte) -1);
    byte[] question = encode(nestedLists(Wire.MAX_DEPTH, unknownTags.length), unknownTags);

    assertThat(readOrReject(question)).isNull();
  }

  @Test
  void aQuestionThatIsCutShortIsRejected() {
    byte[] whole = encode(Topic.CALL_BEAN, Tag.MAP, 2, "a", Tag.FLOAT, 0.5, Tag.INTEGER, 1L, "b");

    assertThat(readOrReject(whole)).hasSize(1);
    for (int length = Integer.BYTES + 1; length < whole.length; length++) {
      assertThat(readOrReject(Arrays.copyOf(whole, length))).as("%d bytes", length).isNull();
    }
  }

  @Test
  void randomBytesAreRejected() {
    for (int i = 0; i < 5_000; i++) {
      byte[] noise = new byte[random.nextInt(64)];
      random.nextBytes(noise);

      assertThat(readOrReject(noise)).isNull();
      assertThat(readOrReject(encode(Topic.CALL_BEAN, pick(List.of(Tag.LIST, Tag.MAP)), noise)))
          .isNull();
    }
  }

  @Test
  void aDamagedQuestionGivesArgumentsOrAnErrorAnswer() {
    Arguments arguments = new Arguments();
    List<JavaType> types = arguments.parametersOf(Bean.class.getMethods()[0], Bean.class);
    int rejected = 0;
    int bound = 0;
    for (int i = 0; i < 10_000; i++) {
      List<Object> values = readOrReject(damage(encode(Topic.CALL_BEAN, anyValue(4))));
      if (values == null) {
        rejected++;
        continue;
      }
      List<JavaType> parameters = Collections.nCopies(values.size(), pick(types));
      Throwable failure = catchThrowable(() -> arguments.bind("take", parameters, values));
      if (failure == null) {
        bound++;
      } else {
        assertIsAnErrorAnswer(failure);
      }
    }

    assertThat(rejected).isGreaterThan(1_000);
    assertThat(bound).isGreaterThan(100);
  }

  /** Returns null for a rejected question. Either way, its size bounds what was allocated. */
  private static List<Object> readOrReject(byte[] question) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      new Question(question).text();
    } catch (BridgeException notAString) {
      // Most topics start with a string, so that way of reading gets the same bytes.
    }
    List<Object> values = null;
    try {
      values = new Question(question).values();
    } catch (BridgeException e) {
      assertIsAnErrorAnswer(e);
    }
    // The constant allows for the classes that a first call loads.
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
        .isLessThan((12 << 20) + 32L * question.length);
    return values;
  }

  private static void assertIsAnErrorAnswer(Throwable failure) {
    assertThat(failure).isInstanceOf(BridgeException.class);
    assertThat(Answer.ofFailure(failure)).startsWith(encode(Status.INVALID_ARGUMENT, Tag.STRING));
  }

  private byte[] damage(byte[] question) {
    ByteBuffer bytes = ByteBuffer.wrap(question).order(ByteOrder.nativeOrder());
    for (int left = random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(question.length - Integer.BYTES + 1);
      switch (random.nextInt(3)) {
        case 0 -> bytes.put(at, (byte) random.nextInt());
        case 1 -> bytes.putInt(at & -4, random.nextInt(Tag.values().length));
        default -> bytes.putInt(at & -4, BAD_NUMBERS[random.nextInt(BAD_NUMBERS.length)]);
      }
    }
    return question;
  }

  private byte[] anyValue(int levels) {
    Tag tag = pick(List.of(Tag.values()));
    return switch (tag) {
      case NULL, FALSE, TRUE -> encode(tag);
      case INTEGER -> encode(tag, anyLong());
      case DATE, LOCAL_DATE -> encode(tag, anyLong(), anyLong(), anyLong() % 70_000, pick(TEXTS));
      case INTERVAL ->
          encode(tag, encode(Stream.generate(this::anyLong).limit(Interval.PARTS).toArray()));
      case FLOAT -> encode(tag, Double.longBitsToDouble(random.nextLong()));
      case STRING -> encode(pick(TEXTS));
      case LIST, MAP -> {
        int count = levels == 0 ? 0 : random.nextInt(5);
        byte[] array = encode(tag, count);
        for (int i = 0; i < count; i++) {
          array = encode(array, tag == Tag.MAP ? pick(TEXTS) : new byte[0], anyValue(levels - 1));
        }
        yield array;
      }
    };
  }

  private long anyLong() {
    return random.nextLong() >> random.nextInt(64);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static byte[] nestedLists(int depth, int countOfEach) {
    byte[] lists = encode(Collections.nCopies(depth, encode(Tag.LIST, countOfEach)).toArray());
    return encode(Topic.CALL_BEAN, lists, Tag.NULL);
  }

  /** Writes constants and numbers as they are, and a string as a whole value. */
  private static byte[] encode(Object... parts) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    for (Object part : parts) {
      ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
      if (part instanceof byte[] raw) {
        output.writeBytes(raw);
      } else if (part instanceof String text) {
        byte[] bytes = text.getBytes(UTF_8);
        output.writeBytes(encode(Tag.STRING, bytes.length, bytes, new byte[1]));
      } else if (part instanceof Enum<?> constant) {
        number.putInt(constant.ordinal());
      } else if (part instanceof Integer size) {
        number.putInt(size);
      } else if (part instanceof Long integer) {
        number.putLong(integer);
      } else {
        number.putDouble((Double) part);
      }
      output.write(number.array(), 0, number.position());
    }
    return output.toByteArray();
  }
}
