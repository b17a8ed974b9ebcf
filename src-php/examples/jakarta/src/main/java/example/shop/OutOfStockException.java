package example.shop;

/** PHP catches this as a {@code JavaException}, and shows its message. */
public final class OutOfStockException extends Exception {
  private static final long serialVersionUID = 1L;

  OutOfStockException(String product) {
    super("There is not enough " + product + ", so nothing was ordered.");
  }
}
