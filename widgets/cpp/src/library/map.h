#pragma provides map set unordered_map unordered_set
#pragma only_with std
#pragma needs vector.h functional.h
// <map> and <set>. Items lie in a linked ring, so that they never move, and are found through a sorted index.

namespace std {

template <class Key, class Item, class Less> class __lab_sorted {
  struct Link {
    Link *before, *after;
  };
  struct Node : Link {
    Item item;
    explicit Node(Item&& item) : item(static_cast<Item&&>(item)) {}
  };
  Link* end_;
  vector<Node*> index_;

  static const Key& key_of(const Item& item) {
    if constexpr (is_same_v<Item, Key>) return item; else return item.first;
  }
  // How many keys are less than this one.
  size_t rank_of(const Key& key) const {
    size_t low = 0, high = index_.size();
    while (low < high) {
      size_t middle = (low + high) / 2;
      if (Less()(key_of(index_[middle]->item), key)) low = middle + 1; else high = middle;
    }
    return low;
  }
  bool holds_at(size_t rank, const Key& key) const { return rank < index_.size() && !Less()(key, key_of(index_[rank]->item)); }
  Link* link_at(size_t rank) const { return rank < index_.size() ? (Link*)index_[rank] : end_; }

 public:
  using key_type = Key;
  using value_type = Item;
  struct iterator {
    Link* link;
    Item& operator*() const { return static_cast<Node*>(link)->item; }
    Item* operator->() const { return &static_cast<Node*>(link)->item; }
    iterator& operator++() { return link = link->after, *this; }
    iterator& operator--() { return link = link->before, *this; }
    iterator operator++(int) { return {std::exchange(link, +link->after)}; }
    iterator operator--(int) { return {std::exchange(link, +link->before)}; }
    bool operator==(const iterator& other) const { return link == other.link; }
    bool operator!=(const iterator& other) const { return link != other.link; }
  };
  using const_iterator = iterator;

  __lab_sorted() : end_(new Link()) { end_->before = end_->after = end_; }
  __lab_sorted(const __lab_sorted& other) : __lab_sorted() { insert(other.begin(), other.end()); }
  __lab_sorted(__lab_sorted&& other) : __lab_sorted() { swap(other); }
  ~__lab_sorted() {
    clear();
    delete end_;
  }
  __lab_sorted& operator=(__lab_sorted other) { return swap(other), *this; }
  void swap(__lab_sorted& other) {
    std::swap(end_, other.end_);
    index_.swap(other.index_);
  }

  size_t size() const { return index_.size(); }
  bool empty() const { return index_.empty(); }
  iterator begin() const { return {end_->after}; }
  iterator end() const { return {end_}; }
  reverse_iterator<iterator> rbegin() const { return reverse_iterator<iterator>(end()); }
  reverse_iterator<iterator> rend() const { return reverse_iterator<iterator>(begin()); }
  size_t count(const Key& key) const { return holds_at(rank_of(key), key); }
  iterator lower_bound(const Key& key) const { return {link_at(rank_of(key))}; }
  iterator upper_bound(const Key& key) const { return {link_at(rank_of(key) + count(key))}; }
  iterator find(const Key& key) const {
    size_t rank = rank_of(key);
    return {holds_at(rank, key) ? link_at(rank) : end_};
  }

  pair<iterator, bool> insert(Item item) {
    size_t rank = rank_of(key_of(item));
    bool is_new = !holds_at(rank, key_of(item));
    if (is_new) {
      Node* node = new Node(static_cast<Item&&>(item));
      node->after = link_at(rank);
      node->before = node->after->before;
      node->before->after = node->after->before = node;
      index_.insert(index_.begin() + rank, node);
    }
    return pair<iterator, bool>(iterator{link_at(rank)}, is_new);
  }
  template <class I> void insert(I first, I last) {
    for (; first != last; ++first) insert(*first);
  }
  template <class... A> pair<iterator, bool> emplace(A&&... arguments) { return insert(Item(static_cast<A&&>(arguments)...)); }
  iterator erase(iterator at) {
    Link* after = at.link->after;
    index_.erase(index_.begin() + rank_of(key_of(*at)));
    after->before = at.link->before;
    after->before->after = after;
    delete static_cast<Node*>(at.link);
    return {after};
  }
  size_t erase(const Key& key) { return count(key) ? (erase(find(key)), 1) : 0; }
  void clear() {
    for (Node* node : index_) delete node;
    index_.clear();
    end_->before = end_->after = end_;
  }
};

template <class Key, class Less = less<Key>> struct set : __lab_sorted<Key, Key, Less> {
  set() {}
  set(initializer_list<Key> items) { this->insert(items.begin(), items.end()); }
  template <class I> set(I first, I last) { this->insert(first, last); }
};

template <class Key, class T, class Less = less<Key>> struct map : __lab_sorted<Key, pair<const Key, T>, Less> {
  using mapped_type = T;
  map() {}
  map(initializer_list<pair<const Key, T>> items) { this->insert(items.begin(), items.end()); }
  T& operator[](const Key& key) {
    auto found = this->find(key);
    if (found == this->end()) found = this->emplace(key, T()).first;
    return found->second;
  }
  T& at(const Key& key) const {
    if (!this->count(key)) __lab_throw("out_of_range", "map::at");
    return this->find(key)->second;
  }
};

// These may keep their items in any order, so the sorted ones serve, for keys that have `<`.
template <class Key, class T, class Hash = void> using unordered_map = map<Key, T>;
template <class Key, class Hash = void> using unordered_set = set<Key>;

}
