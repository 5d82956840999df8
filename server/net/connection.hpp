#pragma once

#include <boost/asio/ip/tcp.hpp>

#include <chrono>
#include <memory>
#include <vector>

#include "server/net/io_thread.hpp"

namespace lifecast {

/// With a concrete executor: the default one is type-erased, and costs on every operation.
using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;
using SocketError = boost::system::error_code;

/// An accepted client.
struct Arrival {
  Socket socket;
  std::unique_ptr<Permit> permit;
  Address address;
};

/// Small while a client says little, as viewers do, and large while an upload lasts.
class ReadBuffer {
 public:
  boost::asio::mutable_buffer prepare();

  /// What a read has brought. It is valid until the next `prepare`.
  std::string_view filled(std::size_t size);

 private:
  std::vector<char> bytes_;
  std::size_t last_read_ = 0;
};

/// What all transports share: sending, the write time-out, and closing without loss.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  Connection(IoThread& thread, Arrival arrival) : thread_(thread), arrival_(std::move(arrival)) {}
  virtual ~Connection() = default;

  /// The server is stopping.
  virtual void say_goodbye() { close_when_sent(); }

  /// Applies the time-outs. It is called once a second.
  void patrol(Moment now);

  /// Closes now. `on_gone` and the release follow in a later turn, so it is safe to call from anywhere.
  void drop();

 protected:
  static Moment clock() { return std::chrono::steady_clock::now(); }

  /// Does nothing once the connection is closing.
  void write(const SharedMessage& message, Framing framing);

  /// Sends what waits, then reads and discards until the client closes too. To close over unread input
  /// would reset the connection, and the client could lose the last reply.
  void close_when_sent();

  /// Hands the socket to another transport, and drops this one.
  Arrival hand_over();

  void count_timeout(Timeout kind);

  virtual void check_timeouts(Moment now) = 0;
  virtual void on_drained() = 0;
  virtual void on_gone() {}

  /// Keeps the connection alive in a completion handler.
  [[nodiscard]] std::shared_ptr<Connection> keep() { return shared_from_this(); }

  [[nodiscard]] bool is_open() const { return phase_ == Phase::open; }
  [[nodiscard]] std::size_t unsent() const { return queue_.backlog(); }
  /// When the client last made room for bytes that had to wait.
  [[nodiscard]] Moment last_progress() const { return progress_; }
  [[nodiscard]] IoThread& thread() const { return thread_; }
  [[nodiscard]] Site& site() const { return thread_.site(); }
  [[nodiscard]] const NetOptions& options() const { return site().options; }
  [[nodiscard]] Socket& socket() { return arrival_.socket; }
  [[nodiscard]] Permit& permit() const { return *arrival_.permit; }
  [[nodiscard]] const Address& address() const { return arrival_.address; }

 private:
  enum class Phase : std::uint8_t { open, flushing, lingering, gone };

  void await_room();
  void linger();
  void discard_input();

  // What a send touches comes first, and close together.
  IoThread& thread_;
  Phase phase_ = Phase::open;
  SendQueue queue_;
  Arrival arrival_;
  Moment progress_;
  Moment lingering_since_;
};

}  // namespace lifecast
