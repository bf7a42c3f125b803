package lab;

import org.apache.dubbo.common.stream.StreamObserver;

/** Speaks Triple alone, and has a streaming method, which Dubbo 2 could not compile. */
public class FeedProvider implements FeedService {
    public static void main(String[] args) throws Exception {
        Provider.export(FeedService.class, new FeedProvider(), "1.0.0");
        Provider.main(args);
    }

    public String getLatest() { return "news"; }
    public void watch(String topic, StreamObserver<String> observer) { observer.onCompleted(); }
}
