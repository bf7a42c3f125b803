package lab;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.*;
import java.util.*;

/** The data classes. Their Java names are lab.Model$Order and so on; Dubbo 3 metadata spells them lab.Model.Order. */
public final class Model {
    private Model() {}

    public enum Status { CREATED, PAID, SHIPPED }

    public static class Order implements Serializable {
        public long id;
        public Status status;
        public BigDecimal total;
        public Date createdAt;
        public Customer customer;
        public List<Item> items;
        public Payment payment;
        public Map<String, String> notes;
    }

    public static class Item implements Serializable {
        public String sku, title;
        public int quantity;
        public BigDecimal price;
    }

    /** A bean with private fields, as most real DTOs are. */
    public static class Customer implements Serializable {
        private Long id;
        private String name, phone, idCard;

        public Long getId() { return id; }
        public void setId(Long id) { this.id = id; }
        public String getName() { return name; }
        public void setName(String name) { this.name = name; }
        public String getPhone() { return phone; }
        public void setPhone(String phone) { this.phone = phone; }
        public String getIdCard() { return idCard; }
        public void setIdCard(String idCard) { this.idCard = idCard; }
    }

    public static class Payment implements Serializable { public BigDecimal amount; }

    public static class CardPayment extends Payment { public String lastDigits; }

    public static class OrderQuery implements Serializable {
        public Status status;
        public List<Long> ids;
        public int page, size;
    }

    public static class Page<T> implements Serializable {
        public long total;
        public List<T> records;
    }

    public static class Node implements Serializable {
        public String name;
        public Node parent;
        public List<Node> children = new ArrayList<>();
    }

    public static class AllTypes implements Serializable {
        public Boolean flag;
        public Byte tiny;
        public Short small;
        public Integer count;
        public Long big;
        public Float ratio;
        public Double measure;
        public Character letter;
        public String text;
        public BigDecimal decimal;
        public BigInteger huge;
        public Status status;
        public Date date;
        public java.sql.Timestamp timestamp;
        public LocalDate localDate;
        public LocalTime localTime;
        public LocalDateTime localDateTime;
        public Instant instant;
        public ZonedDateTime zonedDateTime;
        public OffsetDateTime offsetDateTime;
        public Duration duration;
        public YearMonth month;
        public UUID uuid;
        public byte[] bytes;
        public int[] ints;
        public String[] strings;
        public List<Long> longs;
        public Set<Status> statuses;
        public Map<Long, String> byId;
        public Map<Status, Integer> byStatus;
        public Object anything;
    }

    public static class OrderException extends Exception {
        public int code;

        public OrderException(int code, String message, Throwable cause) {
            super(message, cause);
            this.code = code;
        }
    }
}
