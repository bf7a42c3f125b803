package lab;

import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.rpc.service.GenericService;

/**
 * A JVM client to benchmark against: Dubbo 2.7's GenericService, found through the registry. Its argument is the registry
 * address. It prints FIRST at its first reply, waits for a line on stdin so that its memory can be read, and then
 * prints the median of warm calls as one JSON line.
 */
public class JavaConsumer {
    /** listOrders with this count gives a reply of about 1 MB. */
    private static final int LARGE = 1100;

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        OnLoopback.pin();
        ApplicationConfig application = new ApplicationConfig("java-consumer");
        application.setQosEnable(false);
        application.setLogger("slf4j");
        RegistryConfig registry = new RegistryConfig(args[0]);
        registry.setRegister(false);
        ReferenceConfig<GenericService> reference = new ReferenceConfig<>();
        reference.setApplication(application);
        reference.setRegistry(registry);
        reference.setInterface("lab.OrderService");
        reference.setVersion("2.0.0");
        reference.setProtocol("dubbo");
        reference.setGeneric("true");
        reference.setTimeout(20_000);
        reference.setRetries(0);
        GenericService orders = reference.get();

        Supplier<Object> small = () -> orders.$invoke("getOrder", new String[] {"long"}, new Object[] {7L});
        Supplier<Object> large = () -> orders.$invoke("listOrders", new String[] {"int"}, new Object[] {LARGE});
        if (small.get() == null) throw new IllegalStateException("Empty reply");
        IO.println("FIRST");
        if (IO.readln() != null) {
            IO.println("{\"smallMs\":" + median(small, 2000, 1000) + ",\"largeMs\":" + median(large, 30, 50) + "}");
        }
        Runtime.getRuntime().halt(0);
    }

    private static double median(Supplier<Object> call, int warmUps, int runs) {
        for (int i = 0; i < warmUps; i++) call.get();
        double[] times = new double[runs];
        for (int i = 0; i < runs; i++) {
            long start = System.nanoTime();
            call.get();
            times[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(times);
        return times[runs / 2];
    }
}
