package lab;

import java.util.jar.JarFile;
import org.apache.dubbo.common.utils.NetUtils;

/** Dubbo 2.7 swaps a provider's 127.0.0.1 for this host's outside address, where the lab does not listen. */
public class OnLoopback {
    static void pin() throws ReflectiveOperationException {
        var hostAddress = NetUtils.class.getDeclaredField("HOST_ADDRESS");
        hostAddress.setAccessible(true);
        hostAddress.set(null, "127.0.0.1");
    }

    /** Runs the given jar, which must be on the class path, with its calls kept on loopback. */
    public static void main(String[] args) throws Exception {
        pin();
        String mainClass;
        try (var jar = new JarFile(args[0])) {
            mainClass = jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
        Class.forName(mainClass).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
