package dev.oxphp.servlet.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JavaType;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A value crosses whole and unchanged, or is refused with the reason. */
class ExactValuesTest {
  private static final String ID = "123e4567-e89b-12d3-a456-426614174000";

  private final Arguments arguments = new Arguments();

  @Test
  void aMapLosesNoEntryToAKeyThatPhpTakesForTheSame() {
    for (List<?> keys :
        List.of(
            List.of(1, "1"),
            List.of(1, 1L),
            List.of(DayOfWeek.MONDAY, "MONDAY"),
            List.of(new BigDecimal("1E+3"), new BigDecimal("1000")))) {
      assertThatThrownBy(() -> Answer.of(Map.of(keys.get(0), "a", keys.get(1), "b")))
          .isInstanceOf(BridgeException.class)
          .hasMessageContaining("at [" + keys.get(0).toString().charAt(0))
          .hasMessageContaining("two of its keys");
    }
    assertThat(Answer.of(Map.of(1, "a", "01", "b"))).isNotEmpty();
  }

  @Test
  void aUuidThatWasCutDoesNotBecomeAnother() {
    JavaType one = arguments.types.constructType(UUID.class);
    JavaType byId = arguments.types.constructMapType(Map.class, UUID.class, Long.class);
    String upper = ID.toUpperCase(Locale.ROOT);
    String cut = ID.substring(0, 32);

    assertThat(convert(upper, one)).isEqualTo(UUID.fromString(ID));
    assertThat(convert(Map.of(upper, 1L), byId)).isEqualTo(Map.of(UUID.fromString(ID), 1L));
    assertThatThrownBy(() -> convert(cut, one)).hasMessageContaining("12 hex digits");
    assertThatThrownBy(() -> convert(Map.of(cut, 1L), byId)).hasMessageContaining("12 hex digits");
  }

  @Test
  void anArrayWithGapsIsToldHowToBecomeAList() {
    for (JavaType type :
        List.of(
            arguments.types.constructCollectionType(Set.class, String.class),
            arguments.types.constructCollectionType(List.class, Long.class),
            arguments.types.constructType(String[].class))) {
      assertThatThrownBy(() -> convert(Map.of("1", "a"), type))
          .isInstanceOf(BridgeException.class)
          .hasMessageContaining("array_values()");
    }
  }

  private @Nullable Object convert(Object value, JavaType type) {
    return arguments.convert(value, type, () -> "It");
  }
}
