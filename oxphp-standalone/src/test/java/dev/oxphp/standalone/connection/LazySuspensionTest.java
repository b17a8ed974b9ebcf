package dev.oxphp.standalone.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.xnio.channels.Configurable;
import org.xnio.conduits.ConduitStreamSourceChannel;
import org.xnio.conduits.ReadReadyHandler;
import org.xnio.conduits.StreamSourceConduit;

class LazySuspensionTest {
  private final List<String> calls = new ArrayList<>();
  private ReadReadyHandler toldBySocket;
  private ConduitStreamSourceChannel channel;

  @BeforeEach
  void putAHandlerOnTopAsUndertowDoes() {
    channel =
        new ConduitStreamSourceChannel(Configurable.EMPTY, recorded(StreamSourceConduit.class));
    LazySuspension.install(channel);
    channel.getConduit().setReadReadyHandler(recorded(ReadReadyHandler.class));
    channel.resumeReads();
    calls.clear();
  }

  @Test
  void aSocketWithNothingToReadStaysInTheSelector() {
    channel.suspendReads();

    assertThat(calls).isEmpty();
  }

  @Test
  void bytesThatNobodyWantsTakeTheSocketOutOfTheSelector() {
    channel.suspendReads();

    toldBySocket.readReady();

    assertThat(calls).containsExactly("suspendReads");
  }

  @Test
  void bytesThatAreWantedReachTheHandler() {
    toldBySocket.readReady();

    assertThat(calls).containsExactly("readReady");
  }

  private <T> T recorded(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals("setReadReadyHandler")) {
                toldBySocket = (ReadReadyHandler) arguments[0];
              }
              calls.add(method.getName());
              return null;
            }));
  }
}
