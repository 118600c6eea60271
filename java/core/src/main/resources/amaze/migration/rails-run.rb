  private

  # Runs the statements that a query returns.
  def run_each(query)
    connection.select_values(query).each { |statement| connection.execute(statement) }
  end
