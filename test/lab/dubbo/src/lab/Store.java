package lab;

/** Metadata reports an inherited method's type variables as Object. */
public interface Store<T, K> { String showStored(K id, T value); }
