package lab;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.config.MetadataReportConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.RegistryConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.config.bootstrap.DubboBootstrap;

/** One provider application. Arguments: application name, registry address, dubbo:// port, Triple port. */
public class Provider {
    private static final DubboBootstrap DUBBO = DubboBootstrap.getInstance();
    private static final List<ServiceConfig<?>> SERVICES = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        String app = args[0], registry = args[1];
        ProtocolConfig dubbo = new ProtocolConfig("dubbo", Integer.parseInt(args[2]));
        ProtocolConfig triple = new ProtocolConfig("tri", Integer.parseInt(args[3]));
        ApplicationConfig application = new ApplicationConfig(app);
        application.setQosEnable(false);
        application.setLogger("slf4j");
        RegistryConfig registryConfig = new RegistryConfig(registry);
        DUBBO.application(application).registry(registryConfig);

        switch (app) {
            case "shop-legacy" -> {
                DUBBO.protocol(dubbo).metadataReport(new MetadataReportConfig(registry));
                export(OrderService.class, new Orders("shop-legacy 1.0.0"), "1.0.0");
                export(TypeService.class, new Types(), null);
                export(VaultService.class, name -> "secret of " + name, "1.0.0").setToken("lab-token-1");
            }
            case "shop" -> {
                System.setProperty("dubbo.application.register-mode", "all");
                DUBBO.protocols(List.of(dubbo, triple));
                export(OrderService.class, new Orders("shop 2.0.0"), "2.0.0");
                export(OrderService.class, new Orders("shop blue 2.0.0"), "2.0.0").setGroup("blue");
                export(OrderService.class, new Orders("shop gray 1.0.0"), "1.0.0").setTag("gray");
                export(TypeService.class, new Types(), "3.0.0");
                export(VaultService.class, name -> "secret of " + name, "3.0.0").setToken("lab-token-3");
            }
            case "stock" -> {
                System.setProperty("dubbo.application.register-mode", "instance");
                DUBBO.protocol(dubbo);
                export(StockService.class, sku -> sku.length() * 10, "1.0.0");
            }
            case "archive" -> {
                registryConfig.setUseAsMetadataCenter(false);
                DUBBO.protocol(dubbo);
                export(ArchiveService.class, (id, year) -> "order " + id + " of " + year, null);
            }
            case "coupon" -> {
                // It reports to a group of its own, so with the registry's address alone it has to be asked.
                DUBBO.metadataReport(new MetadataReportConfig(registry + "?group=reports"));
                application.setMetadataType("local");
                registryConfig.setParameters(new HashMap<>(Map.of("registry-type", "service")));
                DUBBO.protocol(dubbo);
                export(StockService.class, sku -> sku.length(), "2.7.0");
            }
            case "feed" -> {
                System.setProperty("dubbo.application.register-mode", "instance");
                application.setMetadataType("remote");
                DUBBO.protocol(triple);
            }
            default -> throw new IllegalArgumentException("Unknown application: " + app);
        }
        SERVICES.forEach(DUBBO::service);
        DUBBO.start();
        System.out.println("READY " + app);
        Thread.currentThread().join();
    }

    static <T> ServiceConfig<T> export(Class<T> type, T implementation, String version) {
        ServiceConfig<T> service = new ServiceConfig<>();
        service.setId(type.getSimpleName() + System.identityHashCode(service));
        service.setInterface(type);
        service.setRef(implementation);
        service.setVersion(version);
        SERVICES.add(service);
        return service;
    }
}
