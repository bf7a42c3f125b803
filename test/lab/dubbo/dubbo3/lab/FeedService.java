package lab;

import org.apache.dubbo.common.stream.StreamObserver;

public interface FeedService {
    String getLatest();
    void watch(String topic, StreamObserver<String> observer);
}
