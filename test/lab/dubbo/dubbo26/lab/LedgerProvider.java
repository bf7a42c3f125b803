package lab;

import com.alibaba.dubbo.common.URL;
import com.alibaba.dubbo.common.extension.ExtensionLoader;
import com.alibaba.dubbo.config.ApplicationConfig;
import com.alibaba.dubbo.config.ProtocolConfig;
import com.alibaba.dubbo.config.RegistryConfig;
import com.alibaba.dubbo.config.ServiceConfig;
import com.alibaba.dubbo.rpc.cluster.Configurator;
import com.alibaba.dubbo.rpc.cluster.ConfiguratorFactory;

/** A Dubbo 2.6 application, which publishes no metadata. It takes the arguments of Provider. */
public class LedgerProvider {
    public static void main(String[] args) throws Exception {
        ExtensionLoader.getExtensionLoader(ConfiguratorFactory.class).addExtension("dubbo", Loopback.class);
        ApplicationConfig application = new ApplicationConfig(args[0]);
        application.setQosEnable(false);
        application.setLogger("slf4j");
        ServiceConfig<TypeService> service = new ServiceConfig<>();
        service.setApplication(application);
        service.setRegistry(new RegistryConfig(args[1]));
        service.setProtocol(new ProtocolConfig("dubbo", Integer.parseInt(args[2])));
        service.setInterface(TypeService.class);
        service.setRef(new Types());
        service.setVersion("2.6.0");
        service.export();
        System.out.println("READY " + args[0]);
        Thread.currentThread().join();
    }

    /** As the other generations' Loopback. */
    public static class Loopback implements ConfiguratorFactory, Configurator {
        public Configurator getConfigurator(URL source) { return this; }
        public URL getUrl() { return null; }
        public int compareTo(Configurator other) { return 0; }

        public URL configure(URL url) {
            return url.setHost("127.0.0.1").addParameter("anyhost", "false").addParameter("bind.ip", "::ffff:127.0.0.1");
        }
    }
}
