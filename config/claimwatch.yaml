data_dir: data
