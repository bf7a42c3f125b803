package lab;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import lab.Model.*;

public interface OrderService {
    Order getOrder(long id);
    Page<Order> queryOrders(OrderQuery query);
    /** For large replies. */
    List<Order> listOrders(int count);
    /** Unlike those of listOrders, these differ in nearly every field. */
    List<Order> listVariedOrders(int count);
    Map<Long, Order> getOrdersById(int count);
    CompletableFuture<Order> getOrderLater(long id);
    String find(long id);
    String find(String number);
    String find(String number, int limit);
    /** Names the application, group and version that answered. */
    String getOrigin();
    Map<String, String> getAttachments();

    // Each of these four adds one to getWriteCount, though the last two begin like reads.
    String createOrder(Order order);
    String createSlowly(int milliseconds);
    boolean issueRefund(long id, BigDecimal amount);
    Order getAndDelete(long id);
    int getWriteCount();
}
